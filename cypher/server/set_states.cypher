// One transaction, so that a plan sees either the old loads or the new ones.
UNWIND $states AS row
MATCH (l:TalegraphLoad {load: row[0]})
SET l.state = row[1]
