BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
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
INSERT INTO "imports" VALUES(1,'posts.jsonl','4a830454f3bac8829570448a40fa3f64c82c22cdbbd133fe90fc1bb89200cb89','{"import_id": 1, "read_as": "JSON, with the text in ''text''", "added": 4, "repeated": 0, "skipped": 0, "warned": 0, "reviews": 0, "finished": true, "error": "", "remarks": {}}','2026-12-25 17:27:49.648917');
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
	quoted TEXT,
	CONSTRAINT uq_posts_key UNIQUE ("key")
);
INSERT INTO "posts" VALUES(1,X'8C06F80A172D810464533CEEFB8900AA',1,'earlier',0.9,1.99999999999999955591e-01,'21d797d4-8c08-4942-97a0-a2f6f1213c91',NULL,NULL,NULL,'cs-6eab9a16c4dca2e7',NULL,NULL,NULL,'Wow TAXES ROSE 4% 🚨',NULL);
INSERT INTO "posts" VALUES(2,X'067C62E5ED38392BA0C6615D154DCB6E',2,'earlier',0.9,1.99999999999999955591e-01,NULL,NULL,NULL,NULL,'cs-9c234c75a256ee5e',NULL,NULL,NULL,'RT @a: wow TAXES ROSE 4%',NULL);
INSERT INTO "posts" VALUES(3,X'08031AF3AC787368C6D3DE73764798AF',3,'earlier',0.9,1.99999999999999955591e-01,NULL,'2026-12-25 17:27:49.721794',NULL,NULL,'cs-9449f02a11735ebb',NULL,NULL,NULL,'RENTS FELL',NULL);
INSERT INTO "posts" VALUES(4,X'F179FA0E3F4027BE56A2CB85A4D2D2F8',4,'earlier',0.1,1.99999999999999955591e-01,'e168febe-be62-4fee-b197-06fc2175d36f',NULL,NULL,NULL,'cs-b207777d41d4ae05',NULL,NULL,NULL,'Nice day',NULL);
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
	created_at DATETIME NOT NULL,
	CONSTRAINT pk_reviews PRIMARY KEY (number),
	CONSTRAINT uq_reviews_id UNIQUE (id),
	CONSTRAINT fk_reviews_post_id FOREIGN KEY(post_id) REFERENCES posts (id) ON DELETE CASCADE,
	CONSTRAINT fk_reviews_supersedes FOREIGN KEY(supersedes) REFERENCES reviews (id),
	CONSTRAINT fk_reviews_suggestion_id FOREIGN KEY(suggestion_id) REFERENCES suggestions (id)
);
INSERT INTO "reviews" VALUES(1,'d645f659-dc40-401a-88ac-872c53ce9004',1,NULL,0,'desk',1,'[]',NULL,'2026-12-25 17:27:49.709796');
INSERT INTO "reviews" VALUES(2,'21d797d4-8c08-4942-97a0-a2f6f1213c91',1,'d645f659-dc40-401a-88ac-872c53ce9004',0,'desk',NULL,'[[4, 17]]','café','2026-12-25 17:27:49.714128');
INSERT INTO "reviews" VALUES(3,'e168febe-be62-4fee-b197-06fc2175d36f',4,NULL,0,'desk',NULL,'[]',NULL,'2026-12-25 17:27:49.716797');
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
INSERT INTO "suggestions" VALUES(1,1,'earlier',1,0.9,'[[4, 14]]','[0.9]','[[0, 19, 0.5]]','2026-12-25 17:27:49.675659');
INSERT INTO "suggestions" VALUES(2,2,'earlier',1,0.9,'[[11, 21]]','[0.9]','[[0, 24, 0.5]]','2026-12-25 17:27:49.682699');
INSERT INTO "suggestions" VALUES(3,3,'earlier',1,0.9,'[[0, 10]]','[0.9]','[[0, 10, 0.5]]','2026-12-25 17:27:49.683798');
INSERT INTO "suggestions" VALUES(4,4,'earlier',1,0.1,'[]','[]','[[0, 8, 0.5]]','2026-12-25 17:27:49.684942');
CREATE TABLE workspace (
	id TEXT NOT NULL,
	CONSTRAINT pk_workspace PRIMARY KEY (id)
);
INSERT INTO "workspace" VALUES('4463b7cb0417412b8c028db81896155c');
CREATE INDEX ix_posts_scored_by ON posts (scored_by);
CREATE INDEX ix_posts_wanted_at ON posts (wanted_at);
CREATE INDEX ix_import_posts_post_id ON import_posts (post_id);
CREATE INDEX ix_reviews_suggestion_id ON reviews (suggestion_id);
CREATE INDEX ix_reviews_supersedes ON reviews (supersedes);
CREATE INDEX ix_reviews_post_id ON reviews (post_id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('imports',1);
INSERT INTO "sqlite_sequence" VALUES('posts',4);
INSERT INTO "sqlite_sequence" VALUES('suggestions',4);
COMMIT;
