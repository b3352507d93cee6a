extern int buffer, view, offset;
