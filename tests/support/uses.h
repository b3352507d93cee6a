/* Templates are checked only where they are used. */
typedef int not_empty;

#ifdef CL_HPP_
inline cl_int declare_pointers(clm::KernelFunctor<cl::Buffer> &functor, int *pointer)
{
    return functor.setSVMPointers({pointer, pointer}) | functor.setSVMPointers(pointer, pointer);
}
#endif
