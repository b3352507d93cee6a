kernel void
add(global volatile int* const restrict data, // in and out
    int step                                  // may be negative
) { // one item each
	if (data != 0)
		data[get_global_id(0)] += step;
}
