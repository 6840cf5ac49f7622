/* Each file that models some calls has a table of them, by number. A handler returns the call's
 * result, with an error as a negated errno; or GSY_KERNEL_MAKES_IT, or GSY_TASK_IS_HELD. */
#ifndef GSY_PROGRAM_CALLS_H
#define GSY_PROGRAM_CALLS_H

#include "programs/computer.h"

/* Numbers that older headers lack. */
enum { GSY_CALL_FACCESSAT_2 = 439, GSY_CALL_EPOLL_PWAIT_2 = 441, GSY_PROGRAM_CALLS = 470 };

typedef long gsy_call_handler(gsy_task *task);
typedef gsy_call_handler *gsy_call_handlers[GSY_PROGRAM_CALLS];

extern const gsy_call_handlers gsy_lifecycle_calls, gsy_identity_calls, gsy_signal_calls,
    gsy_futex_calls, gsy_clock_calls, gsy_timer_calls, gsy_poll_calls, gsy_transfer_calls,
    gsy_control_calls, gsy_socket_calls, gsy_option_calls, gsy_lookup_calls, gsy_name_calls,
    gsy_data_calls, gsy_child_calls, gsy_segment_calls, gsy_semaphore_calls, gsy_user_calls;

#endif
