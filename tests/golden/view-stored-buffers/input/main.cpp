#include "tiles.hpp"

int main(int argc, char **argv)
{
    static struct rig rig;
    rig_open(&rig, argc, argv, "add.cl");
    cl::CommandQueue queue(rig.queue, true);
    cl::Kernel kernel(cl::Program(rig.program, true), "add");
    cl::Buffer all(rig.all, true);
    Tiles tiles(all);
    tiles.cut("left", rig.first);
    tiles.cut("right", rig.first + PART);
    auto right = tiles.share("right");
    add(&queue, kernel, tiles.named("left"), 5);
    add(&queue, kernel, all);
    queue.enqueueCopyBuffer(tiles.named("left"), *right, 0, 0,
                            PART * sizeof(cl_int));
    rig_expect(&rig, rig.first, PART, 5);
    rig_expect(&rig, 0, COUNT, 1);
    rig_expect(&rig, rig.first + PART, PART, 5 - PART);
    return rig_close(&rig);
}
