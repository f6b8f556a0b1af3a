// Format 1. Community has uniqueness constraints only.

// name: marker
CREATE CONSTRAINT meshkb_marker IF NOT EXISTS FOR (n:MeshKB) REQUIRE n.name IS UNIQUE;

// name: term
CREATE CONSTRAINT meshkb_term IF NOT EXISTS FOR (n:Term) REQUIRE n.id IS UNIQUE;

// name: article
CREATE CONSTRAINT meshkb_article IF NOT EXISTS FOR (n:Article) REQUIRE n.id IS UNIQUE;

// name: identifier
CREATE CONSTRAINT meshkb_identifier IF NOT EXISTS FOR (n:Identifier) REQUIRE n.key IS UNIQUE;

// name: corpus
CREATE CONSTRAINT meshkb_corpus IF NOT EXISTS FOR (n:Corpus) REQUIRE n.name IS UNIQUE;

// name: rule
CREATE CONSTRAINT meshkb_rule IF NOT EXISTS FOR (n:Rule) REQUIRE n.id IS UNIQUE;

// name: heading_id
CREATE INDEX meshkb_heading_id IF NOT EXISTS FOR (n:Heading) ON (n.id);

// name: heading_name
CREATE INDEX meshkb_heading_name IF NOT EXISTS FOR (n:Heading) ON (n.name);

// name: local_id
CREATE INDEX meshkb_local_id IF NOT EXISTS FOR (n:Article) ON (n.localId);

// name: words
CREATE FULLTEXT INDEX meshkb_words IF NOT EXISTS FOR (n:Article) ON EACH [n.title, n.abstract];

// name: wait
CALL db.awaitIndexes(300);
