__kernel void idle(int turns) { (void)turns; }
