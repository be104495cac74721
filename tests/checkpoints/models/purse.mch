MACHINE purse
VARIABLES sum
INVARIANT sum : 0..8
INITIALISATION sum := 0
OPERATIONS
  add(n) = PRE n : 1..3 & sum < 9 THEN sum := sum + n END;
  take(n) = PRE n : 1..3 & sum >= n THEN sum := sum - n END
END
