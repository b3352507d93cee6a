/* A kernel's name and parameter list on one line, for a reviewer. */
#ifndef REPORT_SIGNATURE_H
#define REPORT_SIGNATURE_H

#include "report/report.h"

struct signatures {
    const char *before, *after;
};

struct signatures kernel_signatures(const struct outcome *outcome, const struct kernel *kernel);

#endif
