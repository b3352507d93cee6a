/* A queue's order is followed through a query and a plain pointer, and is unknown if its list is filled elsewhere. */
#define CL_TARGET_OPENCL_VERSION 200
#include <CL/cl.h>
#include <string.h>

#define MAP(queue) clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_WRITE, 0, 4, 0, NULL, NULL, NULL)

static void copied(cl_context context, cl_device_id device, cl_mem buffer)
{
    cl_command_queue model = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    cl_command_queue_properties bits;
    clGetCommandQueueInfo(model, CL_QUEUE_PROPERTIES, sizeof bits, &bits, NULL);
    cl_queue_properties list[] = {CL_QUEUE_PROPERTIES, bits, 0};
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, list, NULL);
    clEnqueueUnmapMemObject(queue, buffer, MAP(queue), 0, NULL, NULL);
    clEnqueueCopyBuffer(queue, buffer, buffer, 0, 4, 4, 0, NULL, NULL);
    clFinish(queue);
}

static void copied_out_of_order(cl_context context, cl_device_id device, cl_mem buffer)
{
    cl_queue_properties first[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
    cl_command_queue model = clCreateCommandQueueWithProperties(context, device, first, NULL);
    cl_queue_properties list[] = {CL_QUEUE_PROPERTIES, 0, 0};
    clGetCommandQueueInfo(model, CL_QUEUE_PROPERTIES, sizeof list[1], &list[1], NULL);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, list, NULL);
    clEnqueueUnmapMemObject(queue, buffer, MAP(queue), 0, NULL, NULL);
    clEnqueueCopyBuffer(queue, buffer, buffer, 0, 4, 4, 0, NULL, NULL);
    clFinish(queue);
}

static void optional(cl_context context, cl_device_id device, cl_mem buffer, int is_timed)
{
    cl_queue_properties list[3];
    memset(list, 0, sizeof list);
    list[0] = CL_QUEUE_PROPERTIES;
    list[1] = CL_QUEUE_PROFILING_ENABLE;
    cl_queue_properties *chosen = is_timed ? list : NULL;
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, chosen, NULL);
    clEnqueueUnmapMemObject(queue, buffer, MAP(queue), 0, NULL, NULL);
    clEnqueueCopyBuffer(queue, buffer, buffer, 0, 4, 4, 0, NULL, NULL);
    clFinish(queue);
}

static void fill(cl_queue_properties *list)
{
    list[0] = CL_QUEUE_PROPERTIES;
    list[1] = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
}

static void by_helper(cl_context context, cl_device_id device, cl_mem buffer)
{
    cl_queue_properties list[3] = {0};
    fill(list);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, list, NULL);
    clEnqueueUnmapMemObject(queue, buffer, MAP(queue), 0, NULL, NULL);
    clEnqueueCopyBuffer(queue, buffer, buffer, 0, 4, 4, 0, NULL, NULL);
    clFinish(queue);
}

static void by_cursor(cl_context context, cl_device_id device, cl_mem buffer)
{
    cl_queue_properties list[3] = {0}, *next = list;
    *next++ = CL_QUEUE_PROPERTIES;
    *next++ = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, list, NULL);
    clEnqueueUnmapMemObject(queue, buffer, MAP(queue), 0, NULL, NULL);
    clEnqueueCopyBuffer(queue, buffer, buffer, 0, 4, 4, 0, NULL, NULL);
    clFinish(queue);
}

int main(int argc, char **argv)
{
    (void)argv;
    cl_device_id device;
    cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_DEFAULT, NULL, NULL, NULL);
    clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof device, &device, NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, 8, NULL, NULL);
    copied(context, device, buffer);
    copied_out_of_order(context, device, buffer);
    optional(context, device, buffer, argc > 1);
    by_helper(context, device, buffer);
    by_cursor(context, device, buffer);
    return 0;
}
