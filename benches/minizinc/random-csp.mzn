% The model of tests/models/random-csp.xcc. The benchmark takes the data from that file.
include "table.mzn";

int: constraints;
array[1..2 * constraints] of int: scope;
array[1..constraints] of set of int: forbidden;

array[0..19] of var 0..9: x;

constraint forall(k in 1..constraints)(
  let {
    array[int] of int: allowed =
      [[a, b][i] | a, b in 0..9 where not (10 * a + b in forbidden[k]), i in 1..2]
  } in table(
    [x[scope[2 * k - 1]], x[scope[2 * k]]],
    array2d(1..length(allowed) div 2, 1..2, allowed)
  )
);

solve :: int_search(x, dom_w_deg, indomain_min) satisfy;
output [];
