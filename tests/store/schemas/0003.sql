BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0003');
CREATE TABLE checks (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	"key" BLOB NOT NULL,
	claim_id INTEGER,
	embedded BOOLEAN NOT NULL,
	source_id TEXT NOT NULL,
	claim TEXT NOT NULL,
	title TEXT NOT NULL,
	summary TEXT NOT NULL,
	date TEXT NOT NULL,
	verdict TEXT NOT NULL,
	url TEXT NOT NULL,
	publisher TEXT NOT NULL,
	vector BLOB,
	CONSTRAINT uq_checks_key UNIQUE ("key"),
	CONSTRAINT fk_checks_claim_id FOREIGN KEY(claim_id) REFERENCES claims (id) ON DELETE CASCADE
);
INSERT INTO "checks" VALUES(1,X'883A7E08B9346721ED001509AECA730F',NULL,0,'check-883a7e08b9346721','Rents fell','','','','False','','',NULL);
CREATE TABLE claims (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	wording TEXT NOT NULL,
	merged_into INTEGER,
	split_from INTEGER,
	lookalike_id INTEGER,
	curated BOOLEAN NOT NULL,
	status TEXT NOT NULL,
	verdict TEXT NOT NULL,
	link TEXT NOT NULL,
	match_due DATETIME,
	vector BLOB
);
INSERT INTO "claims" VALUES(1,'TAXES ROSE 4%',NULL,NULL,NULL,1,'to check','','',NULL,NULL);
INSERT INTO "claims" VALUES(2,'RENTS FELL',NULL,NULL,NULL,0,'new','','',NULL,NULL);
CREATE TABLE import_posts (
	import_id INTEGER NOT NULL,
	post_id INTEGER NOT NULL,
	position INTEGER NOT NULL,
	CONSTRAINT pk_import_posts PRIMARY KEY (import_id, post_id),
	CONSTRAINT fk_import_posts_import_id FOREIGN KEY(import_id) REFERENCES imports (id) ON DELETE CASCADE,
	CONSTRAINT fk_import_posts_post_id FOREIGN KEY(post_id) REFERENCES posts (id) ON DELETE CASCADE
);
INSERT INTO "import_posts" VALUES(1,4,3);
INSERT INTO "import_posts" VALUES(1,3,2);
INSERT INTO "import_posts" VALUES(1,2,1);
INSERT INTO "import_posts" VALUES(1,1,0);
CREATE TABLE imports (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	name TEXT NOT NULL,
	digest TEXT NOT NULL,
	report JSON NOT NULL,
	created_at DATETIME NOT NULL,
	CONSTRAINT uq_imports_digest UNIQUE (digest)
);
INSERT INTO "imports" VALUES(1,'posts.jsonl','4a830454f3bac8829570448a40fa3f64c82c22cdbbd133fe90fc1bb89200cb89','{"import_id": 1, "read_as": "JSON, with the text in ''text''", "added": 4, "repeated": 0, "skipped": 0, "warned": 0, "reviews": 0, "finished": true, "error": "", "remarks": {}}','2026-12-25 17:27:54.526400');
CREATE TABLE matches (
	claim_id INTEGER NOT NULL,
	check_id INTEGER NOT NULL,
	score FLOAT NOT NULL,
	confirmed BOOLEAN,
	CONSTRAINT pk_matches PRIMARY KEY (claim_id, check_id),
	CONSTRAINT fk_matches_claim_id FOREIGN KEY(claim_id) REFERENCES claims (id) ON DELETE CASCADE,
	CONSTRAINT fk_matches_check_id FOREIGN KEY(check_id) REFERENCES checks (id) ON DELETE CASCADE
);
INSERT INTO "matches" VALUES(2,1,7.37170131008602624866e-01,NULL);
CREATE TABLE mentions (
	claim_id INTEGER NOT NULL,
	post_id INTEGER NOT NULL,
	copy_key BIGINT NOT NULL,
	reach BIGINT,
	seen_at DATETIME NOT NULL,
	reviewed BOOLEAN NOT NULL,
	text TEXT NOT NULL,
	CONSTRAINT pk_mentions PRIMARY KEY (claim_id, post_id),
	CONSTRAINT fk_mentions_claim_id FOREIGN KEY(claim_id) REFERENCES claims (id),
	CONSTRAINT fk_mentions_post_id FOREIGN KEY(post_id) REFERENCES posts (id) ON DELETE CASCADE
);
INSERT INTO "mentions" VALUES(1,1,-2640001313735719045,NULL,'2026-12-25 17:27:54.695364',1,'TAXES ROSE 4%');
INSERT INTO "mentions" VALUES(2,3,-279723267297726378,NULL,'2026-12-25 17:27:54.703558',0,'RENTS FELL');
INSERT INTO "mentions" VALUES(1,2,-2640001313735719045,NULL,'2026-12-25 17:27:54.709733',0,'TAXES ROSE');
CREATE TABLE posts (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	"key" BLOB NOT NULL,
	suggestion_id INTEGER,
	scored_by TEXT DEFAULT '' NOT NULL,
	claim_score FLOAT,
	doubt FLOAT,
	review_id TEXT,
	skipped_at DATETIME,
	wanted_at DATETIME,
	reach BIGINT,
	source_id TEXT NOT NULL,
	author TEXT,
	date TEXT,
	url TEXT,
	text TEXT NOT NULL,
	quoted TEXT, copy_key BIGINT DEFAULT '0' NOT NULL, group_due DATETIME,
	CONSTRAINT uq_posts_key UNIQUE ("key")
);
INSERT INTO "posts" VALUES(1,X'8C06F80A172D810464533CEEFB8900AA',1,'earlier',0.9,1.99999999999999955591e-01,'935779a0-34dc-4722-8279-0fc96f2f5d11',NULL,NULL,NULL,'cs-6eab9a16c4dca2e7',NULL,NULL,NULL,'Wow TAXES ROSE 4% 🚨',NULL,-2640001313735719045,NULL);
INSERT INTO "posts" VALUES(2,X'067C62E5ED38392BA0C6615D154DCB6E',2,'earlier',0.9,1.99999999999999955591e-01,NULL,NULL,NULL,NULL,'cs-9c234c75a256ee5e',NULL,NULL,NULL,'RT @a: wow TAXES ROSE 4%',NULL,-2640001313735719045,NULL);
INSERT INTO "posts" VALUES(3,X'08031AF3AC787368C6D3DE73764798AF',3,'earlier',0.9,1.99999999999999955591e-01,NULL,'2026-12-25 17:27:54.599688',NULL,NULL,'cs-9449f02a11735ebb',NULL,NULL,NULL,'RENTS FELL',NULL,-279723267297726378,NULL);
INSERT INTO "posts" VALUES(4,X'F179FA0E3F4027BE56A2CB85A4D2D2F8',4,'earlier',0.1,1.99999999999999955591e-01,'ed350f5e-7309-4fb5-954b-4930ac271700',NULL,NULL,NULL,'cs-b207777d41d4ae05',NULL,NULL,NULL,'Nice day',NULL,-1209559159216697560,NULL);
CREATE TABLE reviews (
	number INTEGER NOT NULL,
	id TEXT NOT NULL,
	post_id INTEGER NOT NULL,
	supersedes TEXT,
	outdated BOOLEAN NOT NULL,
	reviewer TEXT NOT NULL,
	suggestion_id INTEGER,
	spans JSON NOT NULL,
	note TEXT,
	created_at DATETIME NOT NULL, carried_from TEXT,
	CONSTRAINT pk_reviews PRIMARY KEY (number),
	CONSTRAINT uq_reviews_id UNIQUE (id),
	CONSTRAINT fk_reviews_post_id FOREIGN KEY(post_id) REFERENCES posts (id) ON DELETE CASCADE,
	CONSTRAINT fk_reviews_supersedes FOREIGN KEY(supersedes) REFERENCES reviews (id),
	CONSTRAINT fk_reviews_suggestion_id FOREIGN KEY(suggestion_id) REFERENCES suggestions (id)
);
INSERT INTO "reviews" VALUES(1,'2357e65b-921c-4c5b-9d86-9f840b593878',1,NULL,0,'desk',1,'[]',NULL,'2026-12-25 17:27:54.586293',NULL);
INSERT INTO "reviews" VALUES(2,'935779a0-34dc-4722-8279-0fc96f2f5d11',1,'2357e65b-921c-4c5b-9d86-9f840b593878',0,'desk',NULL,'[[4, 17]]','café','2026-12-25 17:27:54.595209',NULL);
INSERT INTO "reviews" VALUES(3,'ed350f5e-7309-4fb5-954b-4930ac271700',4,NULL,0,'desk',NULL,'[]',NULL,'2026-12-25 17:27:54.597830',NULL);
CREATE TABLE runs (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	state TEXT NOT NULL,
	cancel_wanted BOOLEAN NOT NULL,
	progress JSON NOT NULL,
	message TEXT NOT NULL,
	model TEXT,
	examples JSON NOT NULL,
	created_at DATETIME NOT NULL
);
INSERT INTO "runs" VALUES(1,'cancelled',0,'{}','Retrain was cancelled.',NULL,'[]','2026-12-25 17:27:54.606025');
CREATE TABLE sides (
	copy_key BIGINT NOT NULL,
	held_out BOOLEAN NOT NULL,
	CONSTRAINT pk_sides PRIMARY KEY (copy_key)
);
INSERT INTO "sides" VALUES(-2640001313735719045,0);
INSERT INTO "sides" VALUES(-1209559159216697560,0);
CREATE TABLE suggestions (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	post_id INTEGER NOT NULL,
	model TEXT NOT NULL,
	english BOOLEAN NOT NULL,
	claim_score FLOAT NOT NULL,
	spans JSON NOT NULL,
	span_scores JSON NOT NULL,
	sentences JSON NOT NULL,
	created_at DATETIME NOT NULL,
	CONSTRAINT uq_suggestions_post_id_model UNIQUE (post_id, model),
	CONSTRAINT fk_suggestions_post_id FOREIGN KEY(post_id) REFERENCES posts (id) ON DELETE CASCADE
);
INSERT INTO "suggestions" VALUES(1,1,'earlier',1,0.9,'[[4, 14]]','[0.9]','[[0, 19, 0.5]]','2026-12-25 17:27:54.564578');
INSERT INTO "suggestions" VALUES(2,2,'earlier',1,0.9,'[[11, 21]]','[0.9]','[[0, 24, 0.5]]','2026-12-25 17:27:54.566779');
INSERT INTO "suggestions" VALUES(3,3,'earlier',1,0.9,'[[0, 10]]','[0.9]','[[0, 10, 0.5]]','2026-12-25 17:27:54.567488');
INSERT INTO "suggestions" VALUES(4,4,'earlier',1,0.1,'[]','[]','[[0, 8, 0.5]]','2026-12-25 17:27:54.572498');
CREATE TABLE workspace (
	id TEXT NOT NULL,
	CONSTRAINT pk_workspace PRIMARY KEY (id)
);
INSERT INTO "workspace" VALUES('1d4e68acfc754a028b7de33efa3db874');
CREATE INDEX ix_posts_scored_by ON posts (scored_by);
CREATE INDEX ix_posts_wanted_at ON posts (wanted_at);
CREATE INDEX ix_import_posts_post_id ON import_posts (post_id);
CREATE INDEX ix_reviews_post_id ON reviews (post_id);
CREATE INDEX ix_reviews_suggestion_id ON reviews (suggestion_id);
CREATE INDEX ix_reviews_supersedes ON reviews (supersedes);
CREATE INDEX ix_posts_copy_key ON posts (copy_key);
CREATE INDEX ix_posts_group_due ON posts (group_due) WHERE group_due IS NOT NULL;
CREATE INDEX ix_claims_merged_into ON claims (merged_into);
CREATE INDEX ix_claims_match_due ON claims (match_due);
CREATE INDEX ix_mentions_copy_key ON mentions (copy_key);
CREATE INDEX ix_mentions_post_id ON mentions (post_id);
CREATE INDEX ix_checks_embedded ON checks (embedded);
CREATE INDEX ix_checks_claim_id ON checks (claim_id);
CREATE INDEX ix_matches_check_id ON matches (check_id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('imports',1);
INSERT INTO "sqlite_sequence" VALUES('posts',4);
INSERT INTO "sqlite_sequence" VALUES('suggestions',4);
INSERT INTO "sqlite_sequence" VALUES('runs',1);
INSERT INTO "sqlite_sequence" VALUES('checks',1);
INSERT INTO "sqlite_sequence" VALUES('claims',2);
COMMIT;
