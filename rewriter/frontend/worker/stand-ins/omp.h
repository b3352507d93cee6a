/* Stands in for OpenMP's header, which is GCC's own or a separate package of clang's. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    void *state;
} omp_lock_t;

void omp_set_num_threads(int count);
void omp_set_dynamic(int is_on);
void omp_set_nested(int is_on);
int omp_get_num_threads(void);
int omp_get_max_threads(void);
int omp_get_thread_num(void);
int omp_get_num_procs(void);
int omp_in_parallel(void);
double omp_get_wtime(void);
void omp_init_lock(omp_lock_t *lock);
void omp_destroy_lock(omp_lock_t *lock);
void omp_set_lock(omp_lock_t *lock);
void omp_unset_lock(omp_lock_t *lock);

#ifdef __cplusplus
}
#endif
