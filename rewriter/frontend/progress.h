/* One line on a terminal that says how far parsing has come. It appears once a run has taken a second. */
#ifndef FRONTEND_PROGRESS_H
#define FRONTEND_PROGRESS_H

void progress_show(unsigned done, unsigned total);
void progress_clear(void);

#endif
