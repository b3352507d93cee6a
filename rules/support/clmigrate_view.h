/* Views: parts of a buffer that, unlike sub-buffers, may start at any element.
 *
 * clmCreateView stands in for clCreateSubBuffer. Its result is a cl_mem that the driver must never see,
 * so each call that may receive one has a twin here: clmEnqueueReadBuffer for clEnqueueReadBuffer, and so
 * on. A twin has its original's signature and error codes, and takes plain buffers too.
 * clmCreateSubBuffer asks the driver first, and makes a view only where the origin is refused.
 *
 * In a build without the OpenCL headers this file is empty.
 *
 * Written by clmigrate, which adds twins as the project comes to need them: run it instead of editing
 * this file. The file is yours, to use under any terms and with no notice. */
//@ omit
/* The rewriter joins this file and those it includes into the one header that a project gets. A line that
 * starts with "//@" is not copied, and says when the lines below it are:
 *
 *     //@ NAME     if the project, or a section that is copied, names NAME
 *     //@ frame    if any named section of the same file is
 *     //@ always   always, like the top of a file
 *     //@ omit     never
 *     //@ project  never: the rewriter puts what is particular to the project here
 */
//@ project
#ifndef CLM_NESTS
#define CLM_NESTS 0
#define CLM_ENDS 0
#define CLM_ENDS_UNTHROWN 0
#endif
//@ always

#ifdef __GNUC__
#pragma GCC diagnostic push
#ifdef __clang__
#pragma clang diagnostic ignored "-Weverything"
#endif
#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Wshadow"
#pragma GCC diagnostic ignored "-Wpadded"
#pragma GCC diagnostic ignored "-Winline"
#ifdef __cplusplus
#pragma GCC diagnostic ignored "-Wredundant-tags"
#pragma GCC diagnostic ignored "-Wuseless-cast"
#pragma GCC diagnostic ignored "-Wold-style-cast"
#pragma GCC diagnostic ignored "-Wzero-as-null-pointer-constant"
#else
#pragma GCC diagnostic ignored "-Wdeclaration-after-statement"
#ifndef __STDC_VERSION__ /* C89 */
#pragma GCC diagnostic ignored "-Wpedantic"
#pragma push_macro("inline")
#undef inline
#define inline __inline__
#endif
#endif
#endif

#if defined(CL_VERSION_1_1) && !defined(CLMIGRATE_VIEW_H)
#define CLMIGRATE_VIEW_H
#define CLM_FORMAT 2

#include "record.h"

#include "register.h"

#include "objects.h"

#include "arguments.h"

#include "transfers.h"

#include "rectangles.h"

#include "images.h"

#include "libraries.h"

#endif

#include "view_class.hpp"

#include "commands.hpp"

#ifdef __GNUC__
#if !defined(__cplusplus) && !defined(__STDC_VERSION__)
#pragma pop_macro("inline")
#endif
#pragma GCC diagnostic pop
#endif
