/* SVM that is freed before the commands that use it are known to have ended. */
#include "checks/check.h"

static void freeing_svm(Memory *memory, const Clock *clock)
{
    Subject subject = about_this_call();
    subject.related = &memory->object.made;
    subject.doubtful = order_has_unseen();
    if (clock && clock_gated(clock))
        return;
    if (!clock_may_precede(&memory->pending, clock) || !stamp_may_precede(memory->last_unmap, clock))
        report(&svm_freed_in_flight_check, subject, "the memory is freed while a command on it may still be running");
}

const Check svm_freed_in_flight_check = {
    .name = "svm-freed-in-flight",
    .level = LEVEL_ERROR,
    .summary = "SVM is freed while a command may still use it",
    .explanation = "Unlike clReleaseMemObject, clSVMFree does not wait for queued work, not even for an unmap.\n"
                   "Call clFinish or wait for the last command's event first, or use clEnqueueSVMFree.\n",
    .freeing_svm = freeing_svm,
};
