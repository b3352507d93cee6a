import pyopencl as cl


def run(context, queue, data):
    program = cl.Program(context, open("add.cl").read()).build()
    for step in [program.clear, program.add]:
        step(queue, (16,), None, data)
