// Finds the creation sites and changes nothing: the least that a migration with Coccinelle would do.
@@
expression parent;
@@
* parent.createSubBuffer(...)
