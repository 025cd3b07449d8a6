CREATE (l:TalegraphLoad) SET l = $load
