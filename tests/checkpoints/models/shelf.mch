/* Values that are sets and sequences, and an invariant that fails early. */
MACHINE shelf
VARIABLES count, marks, row
INVARIANT count : NATURAL & marks <: NATURAL * BOOL & row : seq(INTEGER) & card(marks) < 2
INITIALISATION count, marks, row := 0, {}, []
OPERATIONS
  mark(flag) = PRE flag : BOOL & count < 3 THEN
    count, marks := count + 1, marks \/ {count |-> flag}
  END;
  push = SELECT size(row) < 3 THEN row := row <- -count END;
  wait = SELECT count = 0 & row = [] THEN skip END;
  never = SELECT count > 9 THEN skip END
END
