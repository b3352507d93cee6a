import pyopencl as cl


def run(context, queue, data, name):
    program = cl.Program(context, open("add.cl").read()).build()
    program.clear(queue, (16,), None, data)
    getattr(program, name)(queue, (16,), None, data)
