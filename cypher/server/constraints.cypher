// Our labels all begin with Talegraph, and no query touches a node that has none of them.
CREATE CONSTRAINT talegraph_load IF NOT EXISTS FOR (n:TalegraphLoad) REQUIRE n.load IS UNIQUE;
CREATE CONSTRAINT talegraph_curation IF NOT EXISTS FOR (n:TalegraphCuration) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT talegraph_id IF NOT EXISTS FOR (n:Talegraph) REQUIRE n.id IS UNIQUE;
CREATE INDEX talegraph_name IF NOT EXISTS FOR (n:Talegraph) ON (n.name)
