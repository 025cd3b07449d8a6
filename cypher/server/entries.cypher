MATCH (c:TalegraphCuration)
RETURN properties(c) AS entry
