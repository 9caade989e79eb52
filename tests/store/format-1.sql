-- A small project as format 1 stored it. It is frozen: every later format must open it.

CREATE SEQUENCE answer_ids START 5;
CREATE SEQUENCE derivation_ids START 6;
CREATE SEQUENCE verdict_ids START 5;
CREATE TABLE answers(id BIGINT DEFAULT(nextval('answer_ids')) NOT NULL, "system" VARCHAR NOT NULL, query_id VARCHAR NOT NULL, query VARCHAR NOT NULL, text_id VARCHAR, "cluster" VARCHAR, ingredients VARCHAR NOT NULL, dangling INTEGER NOT NULL, incomplete BOOLEAN NOT NULL, extras VARCHAR NOT NULL, body VARCHAR NOT NULL);
INSERT INTO answers VALUES
    (1, 'old', 'gate', 'When does the gate open?', 'q-942c129a7c', NULL, 'attribution,citations,nuggets,query,reference,sources', 0, False, '[["topic", "hours"]]', '{"text": "The gate opens at ten [1].", "sentences": [{"text": "The gate opens at ten.", "citations": ["1"], "start": 0, "end": 26}], "claims": null, "sources": [{"id": "1", "digest": "f6b99f6b40c7548a510c636160e00d8c", "path": null, "problem": null}], "recording": null, "reference": {"text": "The gate opens at nine.", "claims": null, "attributed": false}, "history": [], "off_topic": [], "relevant": null, "nuggets": []}'),
    (2, 'old', 'shop', 'When does the shop open?', 'q-06151267dc', NULL, 'attribution,citations,nuggets,query,reference,sources', 0, False, '[["topic", "hours"]]', '{"text": "The shop opens at nine [1].", "sentences": [{"text": "The shop opens at nine.", "citations": ["1"], "start": 0, "end": 27}], "claims": null, "sources": [{"id": "1", "digest": "26807498437bc4093727d2ffcc17dd25", "path": null, "problem": null}], "recording": null, "reference": {"text": "The shop opens at nine.", "claims": null, "attributed": false}, "history": [], "off_topic": [], "relevant": null, "nuggets": []}'),
    (3, 'new', 'gate', 'When does the gate open?', 'q-942c129a7c', NULL, 'attribution,citations,nuggets,query,reference,sources', 0, False, '[["topic", "hours"]]', '{"text": "The gate opens at nine [1].", "sentences": [{"text": "The gate opens at nine.", "citations": ["1"], "start": 0, "end": 27}], "claims": null, "sources": [{"id": "1", "digest": "f6b99f6b40c7548a510c636160e00d8c", "path": null, "problem": null}], "recording": null, "reference": {"text": "The gate opens at nine.", "claims": null, "attributed": false}, "history": [], "off_topic": [], "relevant": null, "nuggets": []}'),
    (4, 'new', 'shop', 'When does the shop open?', 'q-06151267dc', NULL, 'attribution,citations,nuggets,query,reference,sources', 0, False, '[["topic", "hours"]]', '{"text": "The shop opens at nine [1].", "sentences": [{"text": "The shop opens at nine.", "citations": ["1"], "start": 0, "end": 27}], "claims": null, "sources": [{"id": "1", "digest": "26807498437bc4093727d2ffcc17dd25", "path": null, "problem": null}], "recording": null, "reference": {"text": "The shop opens at nine.", "claims": null, "attributed": false}, "history": [], "off_topic": [], "relevant": null, "nuggets": []}');
CREATE TABLE battles(check_id VARCHAR NOT NULL, "first" BIGINT NOT NULL, "second" BIGINT NOT NULL, identical BOOLEAN NOT NULL, "language" VARCHAR NOT NULL);
INSERT INTO battles VALUES
    ('8f6cae76ebee6b86ca900633379ae1b8', 2, 4, True, 'en'),
    ('4c670a78bf37c3d3c707762adc3ff95c', 1, 3, False, 'en');
CREATE TABLE checks(id VARCHAR NOT NULL, kind VARCHAR NOT NULL, claim VARCHAR NOT NULL, context VARCHAR NOT NULL, "rule" VARCHAR NOT NULL, evidence VARCHAR NOT NULL);
INSERT INTO checks VALUES
    ('eeb1c8dc872dcc9c9f3861a8a39a0d58', 'support', 'The gate opens at ten.', 'The gate opens at ten.', 'together', '["f6b99f6b40c7548a510c636160e00d8c"]'),
    ('62e4961e1b1efe1b6d833fd1d1d4d88c', 'support', 'The gate opens at nine.', 'The gate opens at nine.', 'together', '["c149a215cb15c636a5e049c78d28329b"]'),
    ('abb65e7a29aa0b4603e64f31361419d4', 'support', 'The shop opens at nine.', 'The shop opens at nine.', 'together', '["26807498437bc4093727d2ffcc17dd25"]'),
    ('5cc3bbf853759cf0a5e1024701f459c8', 'support', 'The gate opens at nine.', 'The gate opens at nine.', 'together', '["f6b99f6b40c7548a510c636160e00d8c"]'),
    ('8f6cae76ebee6b86ca900633379ae1b8', 'battle', 'When does the shop open?', '', 'together', '["77fea1f50ea915628aa73fa22bed1950", "77fea1f50ea915628aa73fa22bed1950", "26807498437bc4093727d2ffcc17dd25"]'),
    ('4c670a78bf37c3d3c707762adc3ff95c', 'battle', 'When does the gate open?', '', 'together', '["7608c7ce052647857b7f3e4a32ccbea6", "c7501b99a285ae6f6ce32ce72c58c348", "f6b99f6b40c7548a510c636160e00d8c"]');
CREATE TABLE derivations(id BIGINT DEFAULT(nextval('derivation_ids')) NOT NULL, "key" VARCHAR NOT NULL, maker VARCHAR NOT NULL, body VARCHAR NOT NULL);
INSERT INTO derivations VALUES
    (1, '2f592191f267c0d5cb78eeb05221aa1d', 'rules-3', '{"sentences": [{"text": "The gate opens at ten.", "citations": ["1"], "start": 0, "end": 26}], "claims": [{"text": "The gate opens at ten.", "sentences": [0], "citations": ["1"], "weight": 1.0}], "text": "The gate opens at ten."}'),
    (2, 'fcc1be76b4f22860539bf4a220ab1003', 'rules-3', '{"sentences": [{"text": "The gate opens at nine.", "citations": [], "start": 0, "end": 23}], "claims": [{"text": "The gate opens at nine.", "sentences": [0], "citations": [], "weight": 1.0}], "text": "The gate opens at nine."}'),
    (3, '77c91430229175b4bbcf4dd19114a780', 'rules-3', '{"sentences": [{"text": "The shop opens at nine.", "citations": ["1"], "start": 0, "end": 27}], "claims": [{"text": "The shop opens at nine.", "sentences": [0], "citations": ["1"], "weight": 1.0}], "text": "The shop opens at nine."}'),
    (4, '72cc3d7fef0203a428e8bd140ecf02c1', 'rules-3', '{"sentences": [{"text": "The shop opens at nine.", "citations": [], "start": 0, "end": 23}], "claims": [{"text": "The shop opens at nine.", "sentences": [0], "citations": [], "weight": 1.0}], "text": "The shop opens at nine."}'),
    (5, 'bc6a1e7f252bc5bae9e0a4d2dc2eab6d', 'rules-3', '{"sentences": [{"text": "The gate opens at nine.", "citations": ["1"], "start": 0, "end": 27}], "claims": [{"text": "The gate opens at nine.", "sentences": [0], "citations": ["1"], "weight": 1.0}], "text": "The gate opens at nine."}');
CREATE TABLE drawn(draw INTEGER NOT NULL, "position" INTEGER NOT NULL, check_id VARCHAR NOT NULL, "share" DOUBLE NOT NULL, "key" DOUBLE NOT NULL);
INSERT INTO drawn VALUES
    (1, 0, 'eeb1c8dc872dcc9c9f3861a8a39a0d58', 0.5843613873705078, 0.47868541628876937),
    (1, 1, 'abb65e7a29aa0b4603e64f31361419d4', 0.41563861262949214, 1.9870573824360926);
CREATE TABLE draws(id INTEGER PRIMARY KEY, "system" VARCHAR NOT NULL, metric VARCHAR NOT NULL, seed BIGINT NOT NULL, budget INTEGER NOT NULL, extent INTEGER NOT NULL, given INTEGER NOT NULL);
INSERT INTO draws VALUES
    (1, 'old', 'info_p', 1, 2, 2, 0);
CREATE TABLE features("key" VARCHAR NOT NULL, feature VARCHAR NOT NULL, maker VARCHAR NOT NULL, "value" DOUBLE);
CREATE TABLE files("content" VARCHAR PRIMARY KEY, file VARCHAR NOT NULL);
CREATE TABLE "indexes"(whole VARCHAR PRIMARY KEY, maker VARCHAR NOT NULL, "after" BIGINT NOT NULL, body VARCHAR NOT NULL);
CREATE TABLE labels(id BIGINT NOT NULL, event_id VARCHAR NOT NULL, check_id VARCHAR NOT NULL, annotator VARCHAR NOT NULL, choice VARCHAR, origin VARCHAR NOT NULL, subject VARCHAR NOT NULL, created VARCHAR NOT NULL, note VARCHAR NOT NULL, tags VARCHAR NOT NULL, "seconds" DOUBLE, moment_source VARCHAR, moment DOUBLE, shown_left VARCHAR);
INSERT INTO labels VALUES
    (1, 'eeb1c8dc872dcc9c9f3861a8a39a0d58', 'eeb1c8dc872dcc9c9f3861a8a39a0d58', 'ann', 'supported', 'queue', '{"kind": "support", "claim": "The gate opens at ten.", "context": "The gate opens at ten.", "system": "old", "query_id": "gate", "metric": "info_p", "rival": ""}', '2026-12-30T01:53:10+00:00', '', '[]', NULL, NULL, NULL, NULL),
    (2, 'abb65e7a29aa0b4603e64f31361419d4', 'abb65e7a29aa0b4603e64f31361419d4', 'ann', 'supported', 'queue', '{"kind": "support", "claim": "The shop opens at nine.", "context": "The shop opens at nine.", "system": "old", "query_id": "shop", "metric": "info_r", "rival": ""}', '2026-12-30T01:53:10+00:00', '', '[]', NULL, NULL, NULL, NULL);
CREATE TABLE leases(check_id VARCHAR NOT NULL, annotator VARCHAR NOT NULL, expires DOUBLE NOT NULL, packed BOOLEAN NOT NULL);
INSERT INTO leases VALUES
    ('eeb1c8dc872dcc9c9f3861a8a39a0d58', 'ann', 1798595890.9459298, False),
    ('abb65e7a29aa0b4603e64f31361419d4', 'ann', 1798595890.9459298, False);
CREATE TABLE logins("name" VARCHAR PRIMARY KEY, salt VARCHAR NOT NULL, hash VARCHAR NOT NULL);
CREATE TABLE picks(check_id VARCHAR NOT NULL, chance DOUBLE NOT NULL, pool INTEGER NOT NULL);
CREATE TABLE "plans"(answer BIGINT NOT NULL, metric VARCHAR NOT NULL, claims INTEGER NOT NULL, decomposer VARCHAR NOT NULL, attribution VARCHAR NOT NULL, provisional BOOLEAN NOT NULL);
INSERT INTO plans VALUES
    (1, 'info_p', 1, 'rules-3', '', False),
    (1, 'info_r', 1, 'rules-3', '', False),
    (2, 'info_p', 1, 'rules-3', '', False),
    (2, 'info_r', 1, 'rules-3', '', False),
    (3, 'info_p', 1, 'rules-3', '', False),
    (3, 'info_r', 1, 'rules-3', '', False),
    (4, 'info_p', 1, 'rules-3', '', False),
    (4, 'info_r', 1, 'rules-3', '', False);
CREATE TABLE sessions(id INTEGER PRIMARY KEY, metric VARCHAR NOT NULL, systems VARCHAR NOT NULL, labels INTEGER NOT NULL, overlap DOUBLE NOT NULL, guidelines VARCHAR NOT NULL, hints BOOLEAN NOT NULL, seed BIGINT NOT NULL, open BOOLEAN NOT NULL, reveal BOOLEAN NOT NULL);
INSERT INTO sessions VALUES
    (1, 'info_p', '["old"]', 2, 0.0, 'Supported: the evidence states the whole claim, or it plainly follows.
Unsupported: the evidence contradicts the claim, backs only part of it, or says nothing. What you know yourself does not count.
Can''t tell: you cannot read or understand the evidence.
Bad claim: it is garbled, or states nothing that could be checked.
The sentence is there to help you read the claim. It is not evidence.', True, 1, True, False);
CREATE TABLE settings("key" VARCHAR PRIMARY KEY, "value" VARCHAR NOT NULL);
INSERT INTO settings VALUES
    ('format_version', '1'),
    ('costs', '{"overlap": [0, 0, 0, 4, 0.0011363899993739324]}'),
    ('judge', 'overlap'),
    ('judge_spec', 'default'),
    ('arena_paired', '4 6122668219524371456 100'),
    ('arena_queries', '100');
CREATE TABLE sources(digest VARCHAR NOT NULL, "text" VARCHAR NOT NULL, problem VARCHAR, media VARCHAR, whole VARCHAR);
INSERT INTO sources VALUES
    ('f6b99f6b40c7548a510c636160e00d8c', 'The gate opens at nine.', NULL, NULL, NULL),
    ('26807498437bc4093727d2ffcc17dd25', 'The shop opens at nine.', NULL, NULL, NULL),
    ('c149a215cb15c636a5e049c78d28329b', 'The gate opens at ten.', NULL, NULL, NULL),
    ('77fea1f50ea915628aa73fa22bed1950', 'The shop opens at nine [1].', NULL, NULL, NULL),
    ('7608c7ce052647857b7f3e4a32ccbea6', 'The gate opens at ten [1].', NULL, NULL, NULL),
    ('c7501b99a285ae6f6ce32ce72c58c348', 'The gate opens at nine [1].', NULL, NULL, NULL);
CREATE TABLE tasks("session" INTEGER NOT NULL, rank INTEGER NOT NULL, check_id VARCHAR NOT NULL, draw INTEGER NOT NULL, seats INTEGER NOT NULL);
INSERT INTO tasks VALUES
    (1, 1, 'eeb1c8dc872dcc9c9f3861a8a39a0d58', 1, 1),
    (1, 2, 'abb65e7a29aa0b4603e64f31361419d4', 1, 1);
CREATE TABLE terms(answer BIGINT NOT NULL, metric VARCHAR NOT NULL, claim INTEGER NOT NULL, weight DOUBLE NOT NULL, check_id VARCHAR, reason VARCHAR, "names" VARCHAR NOT NULL, about VARCHAR NOT NULL, "value" DOUBLE);
INSERT INTO terms VALUES
    (1, 'info_p', 0, 1.0, 'eeb1c8dc872dcc9c9f3861a8a39a0d58', NULL, '["reference"]', '', NULL),
    (1, 'info_r', 0, 1.0, '62e4961e1b1efe1b6d833fd1d1d4d88c', NULL, '["answer"]', '', NULL),
    (2, 'info_p', 0, 1.0, 'abb65e7a29aa0b4603e64f31361419d4', NULL, '["reference"]', '', NULL),
    (2, 'info_r', 0, 1.0, 'abb65e7a29aa0b4603e64f31361419d4', NULL, '["answer"]', '', NULL),
    (3, 'info_p', 0, 1.0, '5cc3bbf853759cf0a5e1024701f459c8', NULL, '["reference"]', '', NULL),
    (3, 'info_r', 0, 1.0, '5cc3bbf853759cf0a5e1024701f459c8', NULL, '["answer"]', '', NULL),
    (4, 'info_p', 0, 1.0, 'abb65e7a29aa0b4603e64f31361419d4', NULL, '["reference"]', '', NULL),
    (4, 'info_r', 0, 1.0, 'abb65e7a29aa0b4603e64f31361419d4', NULL, '["answer"]', '', NULL);
CREATE TABLE verdicts(id BIGINT DEFAULT(nextval('verdict_ids')) NOT NULL, check_id VARCHAR NOT NULL, rater VARCHAR NOT NULL, status VARCHAR NOT NULL, supported BOOLEAN, probability DOUBLE, segments VARCHAR NOT NULL, detail VARCHAR NOT NULL, modalities VARCHAR NOT NULL, "conflict" VARCHAR, orders VARCHAR, created TIMESTAMP DEFAULT(make_timestamp(epoch_us(now()))) NOT NULL);
INSERT INTO verdicts VALUES
    (1, '62e4961e1b1efe1b6d833fd1d1d4d88c', 'overlap', 'ok', False, 0.5115200000000001, '[{"source": "c149a215cb15c636a5e049c78d28329b", "text": "The gate opens at ten.", "start": 0, "end": 22, "modality": "text"}]', '', '', NULL, NULL, '2026-12-30 01:53:10.768180'),
    (2, 'eeb1c8dc872dcc9c9f3861a8a39a0d58', 'overlap', 'ok', False, 0.5115200000000001, '[{"source": "f6b99f6b40c7548a510c636160e00d8c", "text": "The gate opens at nine.", "start": 0, "end": 23, "modality": "text"}]', '', '', NULL, NULL, '2026-12-30 01:53:10.768180'),
    (3, '5cc3bbf853759cf0a5e1024701f459c8', 'overlap', 'ok', True, 0.98, '[{"source": "f6b99f6b40c7548a510c636160e00d8c", "text": "The gate opens at nine.", "start": 0, "end": 23, "modality": "text"}]', '', '', NULL, NULL, '2026-12-30 01:53:10.768180'),
    (4, 'abb65e7a29aa0b4603e64f31361419d4', 'overlap', 'ok', True, 0.98, '[{"source": "26807498437bc4093727d2ffcc17dd25", "text": "The shop opens at nine.", "start": 0, "end": 23, "modality": "text"}]', '', '', NULL, NULL, '2026-12-30 01:53:10.768180');
CREATE TABLE vote_files("name" VARCHAR PRIMARY KEY, digest VARCHAR NOT NULL, random_sample BOOLEAN NOT NULL);
INSERT INTO vote_files VALUES
    ('table', '364007febfb6dcb661d8e07791d906fa', False);
CREATE TABLE votes(file VARCHAR NOT NULL, "position" INTEGER NOT NULL, "first" VARCHAR NOT NULL, "second" VARCHAR NOT NULL, "share" DOUBLE, query_id VARCHAR NOT NULL, human BOOLEAN NOT NULL, rater VARCHAR NOT NULL, both_bad BOOLEAN NOT NULL, "language" VARCHAR NOT NULL, battle VARCHAR NOT NULL, query VARCHAR NOT NULL, first_text VARCHAR, second_text VARCHAR, reason VARCHAR NOT NULL);
INSERT INTO votes VALUES
    ('table', 0, 'old', 'new', 0.0, 'gate', True, '', False, 'en', '4c670a78bf37c3d3c707762adc3ff95c', 'When does the gate open?', NULL, NULL, '');
