% The model of tests/models/queens.xcc.
include "alldifferent.mzn";

int: n;
array[1..n] of var 1..n: q;

constraint alldifferent(q);
constraint alldifferent(r in 1..n)(q[r] + r);
constraint alldifferent(r in 1..n)(q[r] - r);

solve :: int_search(q, first_fail, indomain_min) satisfy;
output [];
