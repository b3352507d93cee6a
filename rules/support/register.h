//@ omit
/* The live views. They tell a view from a number among a kernel's arguments. */
//@ clm_list_for
/* One for the whole process, where the linker allows. */
#ifdef __cplusplus
extern "C" {
#endif
#if defined(_WIN32) || defined(__CYGWIN__)
__declspec(selectany) void *clm_live_views_2 = NULL;
#else
extern __attribute__((weak, visibility("default"))) void *clm_live_views_2;
void *clm_live_views_2 = NULL;
#endif
#ifdef __cplusplus
}
#endif

/* The list that a view at this address belongs in; NULL if no view was ever made. */
static inline clm_list *clm_list_for(const clm_view *view, int is_new)
{
    const size_t count = 251;
    void *lists = CLM_LOAD(&clm_live_views_2);
    if (!lists && is_new) {
        lists = CLM_CALLOC(count, sizeof(clm_list));
        if (!CLM_PUBLISH(&clm_live_views_2, lists))
            CLM_FREE(lists);
        lists = CLM_LOAD(&clm_live_views_2);
    }
    return lists ? (clm_list *)lists + (uintptr_t)view % count : NULL;
}

//@ clm_lock
static inline void clm_lock(void **lock)
{
    while (!CLM_PUBLISH(lock, (void *)lock))
        continue;
}

//@ clm_enlist
static inline cl_int clm_enlist(clm_view *view)
{
    clm_list *list = view->list = clm_list_for(view, 1);
    if (!list)
        return CL_OUT_OF_HOST_MEMORY;
    clm_lock(&list->lock);
    view->next = list->first;
    view->link = &list->first;
    if (view->next)
        view->next->link = &view->next;
    list->first = view;
    CLM_RETRACT(&list->lock);
    return CL_SUCCESS;
}

//@ clm_delist
static inline void clm_delist(clm_view *view)
{
    clm_list *list = view->list;
    clm_lock(&list->lock);
    *view->link = view->next;
    if (view->next)
        view->next->link = view->link;
    CLM_RETRACT(&list->lock);
}

//@ clm_is_live
/* Takes any bits, and reads no memory through them. */
static inline int clm_is_live(cl_mem bits)
{
    const clm_view *wanted = clm_view_of(bits);
    clm_list *list = wanted ? clm_list_for(wanted, 0) : NULL;
    if (!list)
        return 0;
    clm_lock(&list->lock);
    const clm_view *view = list->first;
    while (view && view != wanted)
        view = view->next;
    CLM_RETRACT(&list->lock);
    return view != NULL;
}
