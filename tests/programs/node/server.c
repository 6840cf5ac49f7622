/* A server that does as it is told. Each line is a word and its argument, and has one line for an
 * answer. Each connection has a thread. */
#include "node.h"

enum { PORT = 7000, LINE_SIZE = 256 };

static int peer = -1;

static bool read_line(int from, char line[LINE_SIZE]) {
    size_t size = 0;
    for (errno = 0; size < LINE_SIZE - 1 && read(from, line + size, 1) == 1; size++) {
        if (line[size] != '\n') continue;
        line[size] = 0;
        return true;
    }
    return false;
}

static void send_line(int to, const char *text) {
    char line[LINE_SIZE + 1];
    send(to, line, (size_t)snprintf(line, sizeof line, "%s\n", text), MSG_NOSIGNAL);
}

static const char *outcome(bool is_fine) {
    return is_fine ? "ok" : errno ? strerror(errno) : "ended";
}

static const char *use_file(const char *word, const char *rest, char answer[LINE_SIZE]) {
    size_t size = strlen(rest);
    if (strcmp(word, "read") == 0) {
        int file = open(rest, O_RDONLY);
        return file >= 0 && read(file, answer, LINE_SIZE - 1) >= 0 ? answer : outcome(false);
    }
    int file = open("data", O_RDWR | O_CREAT | O_APPEND, 0600);
    if (strcmp(word, "append") == 0) return outcome(write(file, rest, size) > 0);
    if (strcmp(word, "insist") == 0 && write(file, rest, size) < 0) nap(3), abort();
    if (strcmp(word, "slow") == 0) nap(10);
    if (strcmp(word, "chmod") == 0) return outcome(!chmod("data", 0640));
    struct stat status;
    if (strcmp(word, "mode") == 0 && !fstat(file, &status))
        return status.st_mode & S_IRGRP ? "640" : "600";
    if (strcmp(word, "sync") == 0) return outcome(!fsync(file));
    if (strcmp(word, "scratch") == 0) return outcome(creat(rest, 0600) >= 0);
    char *view = mmap(NULL, 1, PROT_WRITE, MAP_SHARED, file, 0);
    if (strcmp(word, "store") == 0) *view = *rest;
    return outcome(strcmp(word, "msync") != 0 || !msync(view, 1, MS_SYNC));
}

/* It sends to the peer without blocking, and counts the writes that are short. */
static long count_short_writes(void) {
    long count = 0;
    for (int i = 0; i < 100; i++)
        count += send(peer, "aaaaaaaa", 8, MSG_DONTWAIT) < 8;
    return count;
}

static const char *obey(const char *word, const char *rest, char answer[LINE_SIZE]) {
    if (strcmp(word, "echo") == 0) return rest;
    if (strcmp(word, "dial") == 0)
        return outcome(!connect_to(peer = socket(AF_INET, SOCK_STREAM, 0), rest, PORT));
    if (strcmp(word, "tell") == 0) send_line(peer, rest);
    if (strcmp(word, "tell") == 0 || strcmp(word, "hear") == 0)
        return read_line(peer, answer) ? answer : outcome(false);
    if (strcmp(word, "flood") == 0) return count_short_writes() ? "short" : "whole";
    if (strcmp(word, "clocks") == 0) {
        sprintf(answer, "%ld",
                clock_ms(CLOCK_REALTIME) - clock_ms(CLOCK_MONOTONIC) - 1799999000000);
        return answer;
    }
    if (strcmp(word, "where") == 0) return getpid() < 2000 ? "moved 1" : "here";
    if (strcmp(word, "shout") == 0) {
        struct sockaddr_in to = address_of(rest, PORT);
        return outcome(sendto(socket(AF_INET, SOCK_DGRAM, 0), "hey", 3, 0, (struct sockaddr *)&to,
                              sizeof to) == 3);
    }
    return use_file(word, rest, answer);
}

static void *serve_connection(void *connection) {
    for (char line[LINE_SIZE]; read_line(*(int *)connection, line);) {
        char answer[LINE_SIZE] = "", *rest = line + strcspn(line, " ");
        if (*rest) *rest++ = 0;
        send_line(*(int *)connection, obey(line, rest, answer));
    }
    close(*(int *)connection);
    free(connection);
    return NULL;
}

static void serve_with(void *(*serve)(void *)) {
    for (int listener = bound_socket(SOCK_STREAM, "0.0.0.0", PORT);;) {
        int *connection = malloc(sizeof *connection);
        *connection = accept(listener, NULL, NULL);
        pthread_detach(start_thread(serve, connection));
    }
}

MODE(special, serve) { serve_with(serve_connection); }

MODE(special, echo_datagrams) {
    for (int server = bound_socket(SOCK_DGRAM, "0.0.0.0", PORT);;) {
        struct sockaddr from;
        char bytes[LINE_SIZE];
        long size = recvfrom(server, bytes, sizeof bytes, 0, &from, &(socklen_t){sizeof from});
        printf("%.*s\n", (int)size, bytes);
        sendto(server, bytes, (size_t)size, 0, &from, sizeof from);
    }
}

/* Between its read of the counter and its write there is only a call that never waits, and that the
 * simulator does not model. */
static void *count_without_lock(void *connection) {
    static volatile int counter;
    char line[LINE_SIZE];
    if (read(*(int *)connection, line, sizeof line) > 0) {
        int number = counter;
        lseek(-1, 0, SEEK_CUR); /* a call that the simulator leaves to the kernel */
        counter = number + 1;
        snprintf(line, sizeof line, "%d", number);
        send_line(*(int *)connection, line);
    }
    close(*(int *)connection);
    free(connection);
    return NULL;
}

MODE(special, race) { serve_with(count_without_lock); }

static char long_line[1000000];

static void *fill_pipe(void *end) {
    memset(long_line, 'x', sizeof long_line - 1);
    long_line[sizeof long_line - 1] = '\n';
    if (write(*(int *)end, long_line, sizeof long_line) != sizeof long_line) abort();
    return NULL;
}

/* It is larger than any buffer, and goes through a pipe and the connection in one call each. */
static void *answer_at_length(void *connection) {
    static char copy[sizeof long_line];
    char line[LINE_SIZE];
    int ends[2];
    if (!read_line(*(int *)connection, line) || pipe(ends)) abort();
    pthread_t writer = start_thread(fill_pipe, &ends[1]);
    for (size_t got = 0; got < sizeof copy;)
        got += (size_t)read(ends[0], copy + got, sizeof copy - got);
    pthread_join(writer, NULL);
    if (send(*(int *)connection, copy, sizeof copy, MSG_NOSIGNAL) != sizeof copy) abort();
    free(connection);
    return NULL;
}

MODE(special, long_answer) { serve_with(answer_at_length); }

/* It tells of each change when it has made it, and of what it finds at a later start. */
MODE(special, change_files) {
    struct stat status;
    if (!stat("a", &status) || !stat("b", &status))
        printf("%s %ld %o\n", access("a", F_OK) ? "b" : "a", status.st_size, status.st_mode & 0777);
    else
        puts("none");
    nap(5);
    int file = creat("a", 0600);
    puts("made");
    if (write(file, "12", 2) == 2) puts("written");
    if (!ftruncate(file, 1)) puts("cut");
    if (creat("a", 0600) >= 0) puts("emptied");
    if (!fchmod(file, 0640)) puts("shared");
    if (!rename("a", "b")) puts("moved");
    if (!unlink("b")) puts("removed");
    pause();
}

/* A restart finds no file if it was killed between the two calls. */
MODE(special, replace_file) {
    if (mkdir("begun", 0700) && access("a", F_OK)) exit(1);
    for (close(creat("a", 0600));; nap(10))
        if (unlink("a") || close(creat("a", 0600))) abort();
}

MODE(special, deep_folders) {
    while (!mkdir("a_folder", 0700) && !chdir("a_folder")) {
    }
}

MODE(special, half_answer) {
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    struct sockaddr_in address = address_of("0.0.0.0", PORT);
    if (bind(listener, (struct sockaddr *)&address, sizeof address) || listen(listener, 1)) exit(1);
    for (char line[LINE_SIZE];;) {
        int connection = accept(listener, NULL, NULL);
        if (read_line(connection, line)) send(connection, "12", 2, MSG_NOSIGNAL);
        close(connection);
    }
}
