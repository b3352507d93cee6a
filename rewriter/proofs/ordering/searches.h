/* The searches behind hazards_of. Each appends struct hazard, in the source order of the calls that it starts from. */
#ifndef PROOFS_ORDERING_SEARCHES_H
#define PROOFS_ORDERING_SEARCHES_H

#include "proofs/ordering/inquiry.h"

void find_unmap_hazards(struct project *project, GPtrArray *hazards);        /* unmaps.c */
void find_mapped_hazards(struct project *project, GPtrArray *hazards);       /* maps.c */
void find_early_accesses(struct project *project, GPtrArray *hazards);       /* mapped_pointers.c */
void find_late_accesses(struct project *project, GPtrArray *hazards);        /* mapped_pointers.c */
void find_early_frees(struct project *project, GPtrArray *hazards);          /* early_frees.c */
void find_unmapped_accesses(struct project *project, GPtrArray *hazards);    /* coarse_svm.c */
void find_host_pointer_hazards(struct project *project, GPtrArray *hazards); /* host_pointers.c */
void find_slice_faults(struct project *project, GPtrArray *hazards);         /* slice_faults.c */
void find_container_hazards(struct project *project, GPtrArray *hazards);    /* svm_containers.c */

#endif
