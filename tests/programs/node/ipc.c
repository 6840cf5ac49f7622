/* System V's shared memory and semaphores. On Linux these modes use only private objects. */
#include "node.h"

#include <sys/sem.h>
#include <sys/shm.h>

enum { KEY = 0x67737931, PAGE = 4096 };

static long attachments_of(int id) {
    struct shmid_ds status;
    return shmctl(id, IPC_STAT, &status) ? -1 : (long)status.shm_nattch;
}

MODE(as_on_linux, shared_segments) {
    struct shmid_ds status;
    EXPECT(shmget(IPC_PRIVATE, 0, 0600), -EINVAL);
    int id = shmget(IPC_PRIVATE, PAGE + 1, 0600);
    EXPECT(attachments_of(id), 0);
    char *one = shmat(id, NULL, 0), *other = shmat(id, NULL, SHM_RDONLY);
    EXPECT(shmctl(id, IPC_RMID, NULL) | shmctl(id, IPC_STAT, &status), 0);
    HOLDS(status.shm_segsz == PAGE + 1 && status.shm_nattch == 2 && status.shm_cpid == getpid());
    EXPECT(status.shm_perm.mode, SHM_DEST | 0600);
    EXPECT(mprotect(other, PAGE, PROT_WRITE), -EACCES);
    pid_t child = fork();
    if (!child) _exit(one[2 * PAGE - 1] = (char)attachments_of(id));
    EXPECT(status_of(child), 4);
    EXPECT(other[2 * PAGE - 1], 4);
    EXPECT(shmat(id, other, 0), -EINVAL);
    EXPECT(shmdt(other + PAGE), -EINVAL);
    EXPECT(shmdt(other), 0);
    EXPECT(shmdt(other), -EINVAL);
    EXPECT(shmat(id, other + 1, 0), -EINVAL);
    EXPECT(shmat(id, other + 1, SHM_RND), other);
    EXPECT(mprotect(other, PAGE, PROT_READ) | shmdt(other), 0);
    EXPECT(attachments_of(id), 1);
    EXPECT(munmap(one, PAGE + 1), 0);
    EXPECT(attachments_of(id), -EINVAL);
}

MODE(simulated, keys) {
    EXPECT(shmget(KEY, 1, 0), -ENOENT);
    EXPECT(shmget(KEY, 9, IPC_CREAT | 0600), 0);
    EXPECT(shmget(KEY, 9, IPC_CREAT | IPC_EXCL | 0600), -EEXIST);
    EXPECT(shmget(KEY, 10, 0), -EINVAL);
    EXPECT(shmget(KEY, 0, 0), 0);
    EXPECT(semget(KEY, 1, 0), -ENOENT);
    EXPECT(shmctl(0, IPC_RMID, NULL), 0);
    EXPECT(shmget(KEY, 9, IPC_CREAT | IPC_EXCL | 0600), 1);
}

static int operate(int id, unsigned short index, short amount, short flags) {
    return semop(id, &(struct sembuf){index, amount, flags}, 1);
}

/* Returns once the child waits. It exits with its errno. */
static pid_t start_waiter(int id, unsigned short index, short amount) {
    pid_t child = fork();
    if (!child) _exit(operate(id, index, amount, SEM_UNDO) ? errno : 0);
    while (!semctl(id, index, amount ? GETNCNT : GETZCNT))
        nap(1);
    return child;
}

MODE(as_on_linux, semaphore_sets) {
    unsigned short values[] = {1, 0};
    struct sembuf both[] = {{0, -1, 0}, {1, -1, 0}};
    int id = semget(IPC_PRIVATE, 2, 0600);
    EXPECT(semctl(id, 0, SETALL, values), 0);
    EXPECT(semtimedop(id, both, 2, &(struct timespec){0, 1000000}), -EAGAIN);
    EXPECT(semctl(id, 0, GETVAL), 1);
    EXPECT(operate(id, 1, -1, IPC_NOWAIT), -EAGAIN);
    EXPECT(operate(id, 2, 1, 0), -EFBIG);
    EXPECT(operate(id, 0, 32767, 0), -ERANGE);
    EXPECT(semctl(id, 0, SETVAL, -1), -ERANGE);

    pid_t child = start_waiter(id, 0, 0);
    EXPECT(operate(id, 0, -1, 0) | operate(id, 0, 1, 0), 0);
    EXPECT(status_of(child), 0);
    child = start_waiter(id, 1, -2);
    EXPECT(semctl(id, 1, SETVAL, 3), 0);
    EXPECT(status_of(child), 0);
    EXPECT(semctl(id, 1, GETPID), child);
    EXPECT(semctl(id, 0, GETALL, values), 0);
    HOLDS(values[0] == 1 && values[1] == 3);

    catch_signal(SIGUSR1, SA_RESTART);
    kill(child = start_waiter(id, 0, -2), SIGUSR1);
    EXPECT(status_of(child), EINTR);
    child = start_waiter(id, 0, -2);
    EXPECT(semctl(id, 0, IPC_RMID), 0);
    EXPECT(status_of(child), EIDRM);
    EXPECT(operate(id, 0, 1, 0), -EINVAL);
}

MODE(special, count_starts) {
    int segment = shmget(KEY, 1, IPC_CREAT | 0600), set = semget(KEY, 2, IPC_CREAT | 0600);
    char *starts = shmat(segment, NULL, 0);
    EXPECT(operate(set, 0, 1, 0) | operate(set, 1, 1, SEM_UNDO), 0);
    if (fork())
        printf("ids %d %d, start %d, attached %ld, counts %d %d\n", segment, set, ++*starts,
               attachments_of(segment), semctl(set, 0, GETVAL), semctl(set, 1, GETVAL));
    pause();
}
