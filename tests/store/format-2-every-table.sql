-- A small project as format 2 stored it, with rows in every table. It is frozen: every later version must
-- open it. Its judge, its language model and its labels are scripted.

CREATE SEQUENCE answer_ids START 7;
CREATE SEQUENCE derivation_ids START 9;
CREATE SEQUENCE verdict_ids START 14;
CREATE TABLE answers(id BIGINT DEFAULT(nextval('answer_ids')) NOT NULL, "system" VARCHAR NOT NULL, query_id VARCHAR NOT NULL, query VARCHAR NOT NULL, text_id VARCHAR, "cluster" VARCHAR, ingredients VARCHAR NOT NULL, dangling INTEGER NOT NULL, incomplete BOOLEAN NOT NULL, extras VARCHAR NOT NULL, body VARCHAR NOT NULL);
INSERT INTO answers VALUES
    (1, 'one', 'mill', 'What is the mill?', 'q-a5baf42b91', NULL, 'attribution,citations,nuggets,query,reference,sources', 0, False, '[]', '{"text": "The mill is a ruin [1]. The mill has a wheel [1].", "sentences": [{"text": "The mill is a ruin.", "citations": ["1"], "start": 0, "end": 23}, {"text": "The mill has a wheel.", "citations": ["1"], "start": 24, "end": 49}], "claims": null, "sources": [{"id": "1", "digest": "d9f87883c146b25f52464dd658f54ff2", "path": null, "problem": null}], "recording": null, "reference": {"text": "The mill is a ruin.", "claims": null, "attributed": false}, "history": [], "off_topic": [], "relevant": null, "nuggets": []}'),
    (2, 'two', 'mill', 'What is the mill?', 'q-a5baf42b91', NULL, 'attribution,citations,nuggets,query,reference,sources', 0, False, '[]', '{"text": "The mill is a hotel [1].", "sentences": [{"text": "The mill is a hotel.", "citations": ["1"], "start": 0, "end": 24}], "claims": null, "sources": [{"id": "1", "digest": "d9f87883c146b25f52464dd658f54ff2", "path": null, "problem": null}], "recording": null, "reference": {"text": "The mill is a ruin.", "claims": null, "attributed": false}, "history": [], "off_topic": [], "relevant": null, "nuggets": []}'),
    (3, 'one', 'gate', 'When does the gate open?', 'q-942c129a7c', NULL, 'attribution,citations,nuggets,query,reference,sources', 0, False, '[]', '{"text": "The gate opens at nine [1].", "sentences": [{"text": "The gate opens at nine.", "citations": ["1"], "start": 0, "end": 27}], "claims": null, "sources": [{"id": "1", "digest": "f6b99f6b40c7548a510c636160e00d8c", "path": null, "problem": null}], "recording": null, "reference": {"text": "The gate opens at nine.", "claims": null, "attributed": false}, "history": [], "off_topic": [], "relevant": null, "nuggets": []}'),
    (4, 'two', 'gate', 'When does the gate open?', 'q-942c129a7c', NULL, 'attribution,citations,nuggets,query,reference,sources', 0, False, '[]', '{"text": "The gate opens at ten [1].", "sentences": [{"text": "The gate opens at ten.", "citations": ["1"], "start": 0, "end": 26}], "claims": null, "sources": [{"id": "1", "digest": "f6b99f6b40c7548a510c636160e00d8c", "path": null, "problem": null}], "recording": null, "reference": {"text": "The gate opens at nine.", "claims": null, "attributed": false}, "history": [], "off_topic": [], "relevant": null, "nuggets": []}'),
    (5, 'one', 'ferry', 'What do tickets cost?', 'q-24c4418ffe', NULL, 'attribution,query,sources', 0, False, '[]', '{"text": "Tickets cost nine euros.", "sentences": [{"text": "Tickets cost nine euros.", "citations": [], "start": 0, "end": 24}], "claims": [{"text": "Tickets cost nine euros.", "sentences": [0], "citations": [], "weight": 1.0}], "sources": [{"id": "ferry", "digest": "71b98d7e86f19e03508e7bea4e3eec9c", "path": "ferry.mp4", "problem": null}], "recording": null, "reference": null, "history": [], "off_topic": [], "relevant": null, "nuggets": []}'),
    (6, 'prod@1', 'q-ce97c4a172', 'When does the inn open?', 'q-ce97c4a172', NULL, 'query', 0, False, '[]', '{"text": "When Does The Inn Open?", "sentences": [{"text": "When Does The Inn Open?", "citations": [], "start": 0, "end": 23}], "claims": null, "sources": null, "recording": null, "reference": null, "history": [], "off_topic": [], "relevant": null, "nuggets": []}');
CREATE TABLE attempts(run VARCHAR NOT NULL, set_name VARCHAR NOT NULL, id VARCHAR NOT NULL, letter VARCHAR, fault VARCHAR, failure VARCHAR, fitted INTEGER NOT NULL, retrieved INTEGER NOT NULL, gold_position INTEGER, asked_again BOOLEAN NOT NULL, prompt VARCHAR, body VARCHAR NOT NULL);
INSERT INTO attempts VALUES
    ('cot/scripted', 'rivers', 'Bex', 'A', NULL, NULL, 0, 0, NULL, False, '7864a2782f4876bdff9cd2c0c3f96987', '{"reply": "Most rivers that I know flow north.\nAnswer: A", "second": null, "snippets": [], "steps": []}'),
    ('cot/scripted', 'rivers', 'Arn', 'A', NULL, NULL, 0, 0, NULL, False, '3034b0f450b3ee38fdc6fa98d0222749', '{"reply": "Most rivers that I know flow north.\nAnswer: A", "second": null, "snippets": [], "steps": []}'),
    ('rag_1/scripted/textbooks/bm25', 'rivers', 'Arn', 'A', NULL, NULL, 1, 1, 1, False, '70e5c2b79b5add1ec86fb0e8af87377e', '{"reply": "The river Arn flows north [1].\nAnswer: A", "second": null, "snippets": ["e7ce9954e0aa9ad67c4d0c9206442530"], "steps": []}'),
    ('rag_1/scripted/textbooks/bm25', 'rivers', 'Bex', 'B', NULL, NULL, 1, 1, 1, False, 'cfd3b2b4f6a232f34930743fed268e5b', '{"reply": "The river Bex flows south [1].\nAnswer: B", "second": null, "snippets": ["1ac0bcbb759b90b3b619e413e59573ff"], "steps": []}');
CREATE TABLE battles(check_id VARCHAR NOT NULL, "first" BIGINT NOT NULL, "second" BIGINT NOT NULL, identical BOOLEAN NOT NULL, "language" VARCHAR NOT NULL);
INSERT INTO battles VALUES
    ('4c670a78bf37c3d3c707762adc3ff95c', 4, 3, False, 'en'),
    ('5e7b0e5cd1c1cbd485873268e8e70924', 1, 2, False, 'en');
CREATE TABLE calls("system" VARCHAR NOT NULL, query_id VARCHAR NOT NULL, "seconds" DOUBLE NOT NULL, tries INTEGER NOT NULL, input_tokens BIGINT, output_tokens BIGINT, fault VARCHAR, "error" VARCHAR);
INSERT INTO calls VALUES
    ('prod@1', 'q-ce97c4a172', 0.0003792550014622975, 1, NULL, NULL, NULL, NULL),
    ('prod@1', 'q-01bd7dbab2', 0.00033842500124592334, 1, NULL, NULL, 'error', 'It raised ValueError: Down.');
CREATE TABLE checks(id VARCHAR NOT NULL, kind VARCHAR NOT NULL, claim VARCHAR NOT NULL, context VARCHAR NOT NULL, "rule" VARCHAR NOT NULL, evidence VARCHAR NOT NULL);
INSERT INTO checks VALUES
    ('251b9ef7d97009dbad516e44cc31b6ca', 'support', 'The mill is a ruin.', 'The mill is a ruin.', 'together', '["d3bf05b3c594cb84263bf216d55b299b"]'),
    ('fee7704daf9976dfd3f23364df947893', 'support', 'The mill has a wheel.', 'The mill has a wheel.', 'together', '["d3bf05b3c594cb84263bf216d55b299b"]'),
    ('7a3970f7ec4a8c0dbd08142dd8018479', 'support', 'The mill is a ruin.', 'The mill is a ruin.', 'together', '["d9f87883c146b25f52464dd658f54ff2"]'),
    ('d04beabebafdda50296ebce214cd7896', 'support', 'The mill has a wheel.', 'The mill has a wheel.', 'together', '["d9f87883c146b25f52464dd658f54ff2"]'),
    ('ad2fd3749db1e5b7ba85012a033b2058', 'support', 'The mill is a hotel.', 'The mill is a hotel.', 'together', '["d3bf05b3c594cb84263bf216d55b299b"]'),
    ('28664fe905dfa1372f17e3815d479cd7', 'support', 'The mill is a hotel.', 'The mill is a hotel.', 'together', '["d9f87883c146b25f52464dd658f54ff2"]'),
    ('5cc3bbf853759cf0a5e1024701f459c8', 'support', 'The gate opens at nine.', 'The gate opens at nine.', 'together', '["f6b99f6b40c7548a510c636160e00d8c"]'),
    ('eeb1c8dc872dcc9c9f3861a8a39a0d58', 'support', 'The gate opens at ten.', 'The gate opens at ten.', 'together', '["f6b99f6b40c7548a510c636160e00d8c"]'),
    ('5eec6f99f446c8f32e815de454a474e3', 'support', 'Tickets cost nine euros.', 'Tickets cost nine euros.', 'together', '["71b98d7e86f19e03508e7bea4e3eec9c"]'),
    ('62c09e17f6125b9a3c8256082126f0fe', 'support', 'The mill is a ruin in Lyon.', 'The mill is a ruin.', 'together', '["d3bf05b3c594cb84263bf216d55b299b"]'),
    ('a2419e25dbc7c7a300f93c569ff38786', 'support', 'The mill is a ruin in Lyon.', 'The mill is a ruin.', 'together', '["d9f87883c146b25f52464dd658f54ff2"]'),
    ('5e7b0e5cd1c1cbd485873268e8e70924', 'battle', 'What is the mill?', '', 'together', '["37434d43825dd4340acc5822999a9de9", "7b69cb4086741fe7a9a1f929fdd1a205", "d9f87883c146b25f52464dd658f54ff2"]'),
    ('4c670a78bf37c3d3c707762adc3ff95c', 'battle', 'When does the gate open?', '', 'together', '["7608c7ce052647857b7f3e4a32ccbea6", "c7501b99a285ae6f6ce32ce72c58c348", "f6b99f6b40c7548a510c636160e00d8c"]');
CREATE TABLE choice_runs("name" VARCHAR PRIMARY KEY, place BIGINT NOT NULL, setup VARCHAR NOT NULL, signature VARCHAR NOT NULL);
INSERT INTO choice_runs VALUES
    ('cot/scripted', 1, '{"method": "cot", "model": "scripted", "corpus": "", "retriever": "", "k": 0, "position": 0}', '464663142242649efbe957be1b5cf79a'),
    ('rag_1/scripted/textbooks/bm25', 2, '{"method": "rag", "model": "scripted", "corpus": "textbooks", "retriever": "bm25", "k": 1, "position": 0}', '8830a8e3a7d56f9b6917a20a7fa9c64d');
CREATE TABLE derivations(id BIGINT DEFAULT(nextval('derivation_ids')) NOT NULL, "key" VARCHAR NOT NULL, maker VARCHAR NOT NULL, body VARCHAR NOT NULL);
INSERT INTO derivations VALUES
    (1, '8f1baf259aca3023a9c53fb30fe54bb9', 'rules-3', '{"sentences": [{"text": "The mill is a ruin.", "citations": ["1"], "start": 0, "end": 23}, {"text": "The mill has a wheel.", "citations": ["1"], "start": 24, "end": 49}], "claims": [{"text": "The mill is a ruin.", "sentences": [0], "citations": ["1"], "weight": 1.0}, {"text": "The mill has a wheel.", "sentences": [1], "citations": ["1"], "weight": 1.0}], "text": "The mill is a ruin. The mill has a wheel."}'),
    (2, 'a265e066ef82ebdc6530f5f9851672e8', 'rules-3', '{"sentences": [{"text": "The mill is a ruin.", "citations": [], "start": 0, "end": 19}], "claims": [{"text": "The mill is a ruin.", "sentences": [0], "citations": [], "weight": 1.0}], "text": "The mill is a ruin."}'),
    (3, '0532d5bb59e4f9d4d96a4510ecaa57cd', 'rules-3', '{"sentences": [{"text": "The mill is a hotel.", "citations": ["1"], "start": 0, "end": 24}], "claims": [{"text": "The mill is a hotel.", "sentences": [0], "citations": ["1"], "weight": 1.0}], "text": "The mill is a hotel."}'),
    (4, 'bc6a1e7f252bc5bae9e0a4d2dc2eab6d', 'rules-3', '{"sentences": [{"text": "The gate opens at nine.", "citations": ["1"], "start": 0, "end": 27}], "claims": [{"text": "The gate opens at nine.", "sentences": [0], "citations": ["1"], "weight": 1.0}], "text": "The gate opens at nine."}'),
    (5, 'fcc1be76b4f22860539bf4a220ab1003', 'rules-3', '{"sentences": [{"text": "The gate opens at nine.", "citations": [], "start": 0, "end": 23}], "claims": [{"text": "The gate opens at nine.", "sentences": [0], "citations": [], "weight": 1.0}], "text": "The gate opens at nine."}'),
    (6, '2f592191f267c0d5cb78eeb05221aa1d', 'rules-3', '{"sentences": [{"text": "The gate opens at ten.", "citations": ["1"], "start": 0, "end": 26}], "claims": [{"text": "The gate opens at ten.", "sentences": [0], "citations": ["1"], "weight": 1.0}], "text": "The gate opens at ten."}'),
    (7, '900ddbe1eca801121f7cdf7e9debfb5e', 'given', '{"sentences": [{"text": "Tickets cost nine euros.", "citations": [], "start": 0, "end": 24}], "claims": [{"text": "Tickets cost nine euros.", "sentences": [0], "citations": [], "weight": 1.0}], "text": "Tickets cost nine euros."}'),
    (8, '8f1baf259aca3023a9c53fb30fe54bb9', 'edited', '{"sentences": [{"text": "The mill is a ruin.", "citations": ["1"], "start": 0, "end": 23}, {"text": "The mill has a wheel.", "citations": ["1"], "start": 24, "end": 49}], "claims": [{"text": "The mill is a ruin in Lyon.", "sentences": [0], "citations": ["1"], "weight": 1.0}, {"text": "The mill has a wheel.", "sentences": [1], "citations": ["1"], "weight": 1.0}], "text": "The mill is a ruin. The mill has a wheel."}');
CREATE TABLE drawn(draw INTEGER NOT NULL, "position" INTEGER NOT NULL, check_id VARCHAR NOT NULL, "share" DOUBLE NOT NULL, "key" DOUBLE NOT NULL);
INSERT INTO drawn VALUES
    (1, 0, '5cc3bbf853759cf0a5e1024701f459c8', 0.42107248258812646, 0.4227643642053826),
    (1, 1, '62c09e17f6125b9a3c8256082126f0fe', 0.29754039092882073, 2.471642333193989),
    (1, 2, 'fee7704daf9976dfd3f23364df947893', 0.2813871264830527, 2.589756999857529);
CREATE TABLE draws(id INTEGER PRIMARY KEY, "system" VARCHAR NOT NULL, metric VARCHAR NOT NULL, seed BIGINT NOT NULL, budget INTEGER NOT NULL, extent INTEGER NOT NULL, given INTEGER NOT NULL);
INSERT INTO draws VALUES
    (1, 'one', 'info_p', 1, 3, 3, 0);
CREATE TABLE features("key" VARCHAR NOT NULL, feature VARCHAR NOT NULL, maker VARCHAR NOT NULL, "value" DOUBLE);
INSERT INTO features VALUES
    ('d3fce3b98fbc6aa3930c383ac178c68a', 'answer_rougeL', 'overlap-1', 1.0),
    ('d3fce3b98fbc6aa3930c383ac178c68a', 'answer_bleu', 'overlap-1', 1.0),
    ('eea954bc635d95a89bc7a54630deba6b', 'answer_rougeL', 'overlap-1', 0.8000000000000002),
    ('eea954bc635d95a89bc7a54630deba6b', 'answer_bleu', 'overlap-1', 0.537284965911771),
    ('76dba7832e491a0f789d2245ae649b75', 'answer_rougeL', 'overlap-1', 0.6666666666666666),
    ('76dba7832e491a0f789d2245ae649b75', 'answer_bleu', 'overlap-1', 0.4172261448611505),
    ('a9d59590e8d6c516f6a1f6e156489e30', 'answer_rougeL', 'overlap-1', 0.8000000000000002),
    ('a9d59590e8d6c516f6a1f6e156489e30', 'answer_bleu', 'overlap-1', 0.537284965911771);
CREATE TABLE files("content" VARCHAR PRIMARY KEY, file VARCHAR NOT NULL);
INSERT INTO files VALUES
    ('aa54426f31bf5b34e1ced84cae2a5be3', 'media/aa54426f31bf5b34e1ced84cae2a5be3/ferry.mp4');
CREATE TABLE "indexes"(whole VARCHAR PRIMARY KEY, maker VARCHAR NOT NULL, "after" BIGINT NOT NULL, body VARCHAR NOT NULL);
INSERT INTO indexes VALUES
    ('71b98d7e86f19e03508e7bea4e3eec9c', 'pictures-1-still-1-ppocr6s+speech-2 openai/whisper-small@973afd24965f+subtitles-1+media-1|viewer:753c1752|frames:captions+e8f8c211|facts:rules-3', 0, '{"segments": [{"source": "", "text": "The ferry leaves at noon.", "start": 0.0, "end": 3.0, "modality": "speech", "origin": "subtitles"}, {"source": "", "text": "Tickets cost nine euros.", "start": 4.0, "end": 7.0, "modality": "speech", "origin": "subtitles"}, {"source": "", "text": "Dogs ride free.", "start": 8.0, "end": 11.0, "modality": "speech", "origin": "subtitles"}], "language": null, "notes": [], "problem": null}');
CREATE TABLE labels(id BIGINT NOT NULL, event_id VARCHAR NOT NULL, check_id VARCHAR NOT NULL, annotator VARCHAR NOT NULL, choice VARCHAR, origin VARCHAR NOT NULL, subject VARCHAR NOT NULL, created VARCHAR NOT NULL, note VARCHAR NOT NULL, tags VARCHAR NOT NULL, "seconds" DOUBLE, moment_source VARCHAR, moment DOUBLE, shown_left VARCHAR);
INSERT INTO labels VALUES
    (1, '37d2e4fe35e3410b8a9e9dc5ce53d03e', '5cc3bbf853759cf0a5e1024701f459c8', 'ann', 'supported', 'queue', '{"kind": "support", "claim": "The gate opens at nine.", "context": "The gate opens at nine.", "system": "one", "query_id": "gate", "metric": "info_p_collection", "rival": ""}', '2027-01-02T13:53:31+00:00', '', '[]', 2.0, NULL, NULL, NULL),
    (2, 'de25eb11a5a04baeb85b2fe010789c26', '62c09e17f6125b9a3c8256082126f0fe', 'ann', 'supported', 'queue', '{"kind": "support", "claim": "The mill is a ruin in Lyon.", "context": "The mill is a ruin.", "system": "one", "query_id": "mill", "metric": "info_p", "rival": ""}', '2027-01-02T13:53:31+00:00', '', '[]', 2.0, NULL, NULL, NULL),
    (3, '41e2c21c41ad4c5aa6b0936388aafe0b', 'eeb1c8dc872dcc9c9f3861a8a39a0d58', 'owner', 'supported', 'inspect', '{"kind": "support", "claim": "The gate opens at ten.", "context": "The gate opens at ten.", "system": "two", "query_id": "gate", "metric": "info_p_collection", "rival": ""}', '2027-01-02T13:53:31+00:00', '', '[]', NULL, NULL, NULL, NULL),
    (4, '33dcd76f9f144bbb9e4f5446a02d427a', '5e7b0e5cd1c1cbd485873268e8e70924', 'ann', 'first', 'queue', '{"kind": "battle", "claim": "What is the mill?", "context": "", "system": "one", "query_id": "mill", "metric": "arena", "rival": "two"}', '2027-01-02T13:53:31+00:00', '', '[]', 2.0, NULL, NULL, 'second'),
    (5, '0da2926b476147d29ae27492c1a269d3', '4c670a78bf37c3d3c707762adc3ff95c', 'ann', 'first', 'queue', '{"kind": "battle", "claim": "When does the gate open?", "context": "", "system": "two", "query_id": "gate", "metric": "arena", "rival": "one"}', '2027-01-02T13:53:31+00:00', '', '[]', 2.0, NULL, NULL, 'second');
CREATE TABLE leases(check_id VARCHAR NOT NULL, annotator VARCHAR NOT NULL, expires DOUBLE NOT NULL, packed BOOLEAN NOT NULL);
INSERT INTO leases VALUES
    ('fee7704daf9976dfd3f23364df947893', 'bo', 1800107611.3735454, True),
    ('5e7b0e5cd1c1cbd485873268e8e70924', 'ann', 1798898311.6297746, False),
    ('4c670a78bf37c3d3c707762adc3ff95c', 'ann', 1798898311.6297746, False);
CREATE TABLE live_systems("name" VARCHAR PRIMARY KEY, definition VARCHAR NOT NULL);
INSERT INTO live_systems VALUES
    ('prod', '{"kind": "service", "answer_path": null, "sources_path": null, "sources": null, "citation_base": 1, "url": "http://127.0.0.1:41107/ask", "template": null, "headers": {}}'),
    ('rival', '{"kind": "service", "answer_path": null, "sources_path": null, "sources": null, "citation_base": 1, "url": "http://127.0.0.1:41107/ask?b", "template": null, "headers": {}}');
CREATE TABLE logins("name" VARCHAR PRIMARY KEY, salt VARCHAR NOT NULL, hash VARCHAR NOT NULL);
INSERT INTO logins VALUES
    ('ann', 'aab078fd57b2d291eb41bf9c055d5e96', 'f288120911f29a1432e1a5b8a357adf254611e91e534eec05f81739cae0b2e1c');
CREATE TABLE picks(check_id VARCHAR NOT NULL, chance DOUBLE NOT NULL, pool INTEGER NOT NULL);
INSERT INTO picks VALUES
    ('5e7b0e5cd1c1cbd485873268e8e70924', 0.5, 2),
    ('4c670a78bf37c3d3c707762adc3ff95c', 1.0, 1);
CREATE TABLE "plans"(answer BIGINT NOT NULL, metric VARCHAR NOT NULL, claims INTEGER NOT NULL, decomposer VARCHAR NOT NULL, attribution VARCHAR NOT NULL, provisional BOOLEAN NOT NULL);
INSERT INTO plans VALUES
    (2, 'info_p', 1, 'rules-3', '', False),
    (2, 'info_p_collection', 1, 'rules-3', '', False),
    (3, 'info_p', 1, 'rules-3', '', False),
    (3, 'info_p_collection', 1, 'rules-3', '', False),
    (4, 'info_p', 1, 'rules-3', '', False),
    (4, 'info_p_collection', 1, 'rules-3', '', False),
    (5, 'info_p_collection', 1, 'given', '', False),
    (1, 'info_p', 2, 'edited', '', False),
    (1, 'info_p_collection', 2, 'edited', '', False);
CREATE TABLE questions(set_name VARCHAR NOT NULL, id VARCHAR NOT NULL, place BIGINT NOT NULL, "text" VARCHAR NOT NULL, "options" VARCHAR NOT NULL, answer VARCHAR NOT NULL, gold VARCHAR NOT NULL);
INSERT INTO questions VALUES
    ('rivers', 'Arn', 1, 'Which way does the river Arn flow?', '{"A": "north", "B": "south"}', 'A', '["0"]'),
    ('rivers', 'Bex', 2, 'Which way does the river Bex flow?', '{"A": "north", "B": "south"}', 'B', '["1"]');
CREATE TABLE retrievals(corpus VARCHAR NOT NULL, retriever VARCHAR NOT NULL, set_name VARCHAR NOT NULL, id VARCHAR NOT NULL, held INTEGER NOT NULL, ranks VARCHAR NOT NULL);
INSERT INTO retrievals VALUES
    ('textbooks', 'bm25', 'rivers', 'Arn', 1, '[1]'),
    ('textbooks', 'bm25', 'rivers', 'Bex', 1, '[1]');
CREATE TABLE runs("system" VARCHAR PRIMARY KEY, "family" VARCHAR NOT NULL, number INTEGER NOT NULL, started VARCHAR NOT NULL, description VARCHAR NOT NULL, signature VARCHAR NOT NULL, note VARCHAR NOT NULL, size INTEGER NOT NULL, paths VARCHAR NOT NULL, questions VARCHAR NOT NULL);
INSERT INTO runs VALUES
    ('prod@1', 'prod', 1, '2027-01-02T13:53:32.217+00:00', 'string:capwords', '7abfd4bd2aacc143f82172c06dd42259', '', 2, '{"answer": "@"}', '[{"query_id": "q-ce97c4a172", "query": "When does the inn open?"}, {"query_id": "q-01bd7dbab2", "query": "When does the inn close?"}]');
CREATE TABLE sessions(id INTEGER PRIMARY KEY, metric VARCHAR NOT NULL, systems VARCHAR NOT NULL, labels INTEGER NOT NULL, overlap DOUBLE NOT NULL, guidelines VARCHAR NOT NULL, hints BOOLEAN NOT NULL, seed BIGINT NOT NULL, open BOOLEAN NOT NULL, reveal BOOLEAN NOT NULL);
INSERT INTO sessions VALUES
    (1, 'info_p', '["one"]', 3, 0.0, 'Read the evidence.', True, 1, True, False),
    (2, 'arena', '[]', 2, 0.0, 'Choose the better answer.', False, 1, True, False);
CREATE TABLE settings("key" VARCHAR PRIMARY KEY, "value" VARCHAR NOT NULL);
INSERT INTO settings VALUES
    ('format_version', '2'),
    ('judges', '{"default": "overlap"}'),
    ('costs', '{"overlap": [0, 0, 0, 11, 0.0021797390036226716], "battle-local-1|weights:d2316b54": [0, 0, 0, 2, 0.0009765370014065411]}'),
    ('judge', 'overlap'),
    ('judge_spec', 'default'),
    ('fresh:1', '74907425292998876421,3954874990951748709,3,0'),
    ('arena_paired', '6 10365349991439841184 100'),
    ('arena_queries', '100'),
    ('arena_judge_names', '{"battle-local-1|weights:d2316b54": "local"}'),
    ('arena_judge', 'battle-local-1|weights:d2316b54'),
    ('arena_read_up_to:battle-local-1|weights:d2316b54', '4'),
    ('feature_makers', '{"answer_rougeL": "overlap-1", "answer_bleu": "overlap-1"}');
CREATE TABLE snippets("key" VARCHAR NOT NULL, body VARCHAR NOT NULL);
INSERT INTO snippets VALUES
    ('e7ce9954e0aa9ad67c4d0c9206442530', '{"id": "pubmed_0", "title": "Arn", "text": "The river Arn flows north.", "document": "0", "file": null, "start": null, "end": null, "page": null}'),
    ('1ac0bcbb759b90b3b619e413e59573ff', '{"id": "pubmed_1", "title": "Bex", "text": "The river Bex flows south.", "document": "1", "file": null, "start": null, "end": null, "page": null}');
CREATE TABLE sources(digest VARCHAR NOT NULL, "text" VARCHAR NOT NULL, problem VARCHAR, media VARCHAR, whole VARCHAR);
INSERT INTO sources VALUES
    ('d9f87883c146b25f52464dd658f54ff2', 'The mill is a ruin in Lyon.', NULL, NULL, NULL),
    ('f6b99f6b40c7548a510c636160e00d8c', 'The gate opens at nine.', NULL, NULL, NULL),
    ('71b98d7e86f19e03508e7bea4e3eec9c', '', NULL, '{"kind": "video", "content": "aa54426f31bf5b34e1ced84cae2a5be3", "duration": 12.0, "captions": [{"source": "", "text": "The ferry leaves at noon.", "start": 0.0, "end": 3.0, "modality": "speech", "origin": "subtitles"}, {"source": "", "text": "Tickets cost nine euros.", "start": 4.0, "end": 7.0, "modality": "speech", "origin": "subtitles"}, {"source": "", "text": "Dogs ride free.", "start": 8.0, "end": 11.0, "modality": "speech", "origin": "subtitles"}]}', '71b98d7e86f19e03508e7bea4e3eec9c'),
    ('d3bf05b3c594cb84263bf216d55b299b', 'The mill is a ruin.', NULL, NULL, NULL),
    ('7608c7ce052647857b7f3e4a32ccbea6', 'The gate opens at ten [1].', NULL, NULL, NULL),
    ('c7501b99a285ae6f6ce32ce72c58c348', 'The gate opens at nine [1].', NULL, NULL, NULL),
    ('37434d43825dd4340acc5822999a9de9', 'The mill is a ruin [1]. The mill has a wheel [1].', NULL, NULL, NULL),
    ('7b69cb4086741fe7a9a1f929fdd1a205', 'The mill is a hotel [1].', NULL, NULL, NULL);
CREATE TABLE tasks("session" INTEGER NOT NULL, rank INTEGER NOT NULL, check_id VARCHAR NOT NULL, draw INTEGER NOT NULL, seats INTEGER NOT NULL);
INSERT INTO tasks VALUES
    (1, 1, '5cc3bbf853759cf0a5e1024701f459c8', 1, 1),
    (1, 2, '62c09e17f6125b9a3c8256082126f0fe', 1, 1),
    (1, 3, 'fee7704daf9976dfd3f23364df947893', 1, 1),
    (2, 1, '5e7b0e5cd1c1cbd485873268e8e70924', 0, 1),
    (2, 2, '4c670a78bf37c3d3c707762adc3ff95c', 0, 1);
CREATE TABLE terms(answer BIGINT NOT NULL, metric VARCHAR NOT NULL, claim INTEGER NOT NULL, weight DOUBLE NOT NULL, check_id VARCHAR, reason VARCHAR, "names" VARCHAR NOT NULL, about VARCHAR NOT NULL, "value" DOUBLE);
INSERT INTO terms VALUES
    (2, 'info_p', 0, 1.0, 'ad2fd3749db1e5b7ba85012a033b2058', NULL, '["reference"]', '', NULL),
    (2, 'info_p_collection', 0, 1.0, '28664fe905dfa1372f17e3815d479cd7', NULL, '["1"]', '', NULL),
    (3, 'info_p', 0, 1.0, '5cc3bbf853759cf0a5e1024701f459c8', NULL, '["reference"]', '', NULL),
    (3, 'info_p_collection', 0, 1.0, '5cc3bbf853759cf0a5e1024701f459c8', NULL, '["1"]', '', NULL),
    (4, 'info_p', 0, 1.0, 'eeb1c8dc872dcc9c9f3861a8a39a0d58', NULL, '["reference"]', '', NULL),
    (4, 'info_p_collection', 0, 1.0, 'eeb1c8dc872dcc9c9f3861a8a39a0d58', NULL, '["1"]', '', NULL),
    (5, 'info_p_collection', 0, 1.0, '5eec6f99f446c8f32e815de454a474e3', NULL, '["ferry"]', '', NULL),
    (1, 'info_p', 0, 1.0, '62c09e17f6125b9a3c8256082126f0fe', NULL, '["reference"]', '', NULL),
    (1, 'info_p', 1, 1.0, 'fee7704daf9976dfd3f23364df947893', NULL, '["reference"]', '', NULL),
    (1, 'info_p_collection', 0, 1.0, 'a2419e25dbc7c7a300f93c569ff38786', NULL, '["1"]', '', NULL),
    (1, 'info_p_collection', 1, 1.0, 'd04beabebafdda50296ebce214cd7896', NULL, '["1"]', '', NULL);
CREATE TABLE typed_votes(id VARCHAR NOT NULL, created VARCHAR NOT NULL, rater VARCHAR NOT NULL, query VARCHAR NOT NULL, "share" DOUBLE NOT NULL, both_bad BOOLEAN NOT NULL, sides VARCHAR NOT NULL);
INSERT INTO typed_votes VALUES
    ('10ef0dcaa67d2a01cef04d437160a236', '2027-01-02T13:53:32.528+00:00', '', 'Who built the mill?', 0.5, False, '[["prod", "b6b4b8e75bd3d45bf8c63978cd416bce", "The mill of Ashby opened in 1800 [1]."], ["rival", "bcdf0a126c1adadb87c7610a1fbaf405", "The mill of Ashby opened in 1800 [1]."]]');
CREATE TABLE verdicts(id BIGINT DEFAULT(nextval('verdict_ids')) NOT NULL, check_id VARCHAR NOT NULL, rater VARCHAR NOT NULL, status VARCHAR NOT NULL, supported BOOLEAN, probability DOUBLE, segments VARCHAR NOT NULL, detail VARCHAR NOT NULL, modalities VARCHAR NOT NULL, "conflict" VARCHAR, orders VARCHAR, created TIMESTAMP DEFAULT(make_timestamp(epoch_us(now()))) NOT NULL);
INSERT INTO verdicts VALUES
    (1, '251b9ef7d97009dbad516e44cc31b6ca', 'overlap', 'ok', True, 0.98, '[{"source": "d3bf05b3c594cb84263bf216d55b299b", "text": "The mill is a ruin.", "start": 0, "end": 19, "modality": "text"}]', '', '', NULL, NULL, '2027-01-02 13:53:30.648600'),
    (2, '7a3970f7ec4a8c0dbd08142dd8018479', 'overlap', 'ok', True, 0.98, '[{"source": "d9f87883c146b25f52464dd658f54ff2", "text": "The mill is a ruin in Lyon.", "start": 0, "end": 27, "modality": "text"}]', '', '', NULL, NULL, '2027-01-02 13:53:30.648600'),
    (3, 'd04beabebafdda50296ebce214cd7896', 'overlap', 'ok', False, 0.22735999999999995, '[{"source": "d9f87883c146b25f52464dd658f54ff2", "text": "The mill is a ruin in Lyon.", "start": 0, "end": 27, "modality": "text"}]', '', '', NULL, NULL, '2027-01-02 13:53:30.648600'),
    (4, 'fee7704daf9976dfd3f23364df947893', 'overlap', 'ok', False, 0.22735999999999995, '[{"source": "d3bf05b3c594cb84263bf216d55b299b", "text": "The mill is a ruin.", "start": 0, "end": 19, "modality": "text"}]', '', '', NULL, NULL, '2027-01-02 13:53:30.648600'),
    (5, '28664fe905dfa1372f17e3815d479cd7', 'overlap', 'ok', False, 0.5115200000000001, '[{"source": "d9f87883c146b25f52464dd658f54ff2", "text": "The mill is a ruin in Lyon.", "start": 0, "end": 27, "modality": "text"}]', '', '', NULL, NULL, '2027-01-02 13:53:30.698541'),
    (6, 'ad2fd3749db1e5b7ba85012a033b2058', 'overlap', 'ok', False, 0.5115200000000001, '[{"source": "d3bf05b3c594cb84263bf216d55b299b", "text": "The mill is a ruin.", "start": 0, "end": 19, "modality": "text"}]', '', '', NULL, NULL, '2027-01-02 13:53:30.698541'),
    (7, '5cc3bbf853759cf0a5e1024701f459c8', 'overlap', 'ok', True, 0.98, '[{"source": "f6b99f6b40c7548a510c636160e00d8c", "text": "The gate opens at nine.", "start": 0, "end": 23, "modality": "text"}]', '', '', NULL, NULL, '2027-01-02 13:53:30.698541'),
    (8, 'eeb1c8dc872dcc9c9f3861a8a39a0d58', 'overlap', 'ok', False, 0.5115200000000001, '[{"source": "f6b99f6b40c7548a510c636160e00d8c", "text": "The gate opens at nine.", "start": 0, "end": 23, "modality": "text"}]', '', '', NULL, NULL, '2027-01-02 13:53:30.698541'),
    (9, '5eec6f99f446c8f32e815de454a474e3', 'overlap', 'ok', True, 0.98, '[{"source": "71b98d7e86f19e03508e7bea4e3eec9c", "text": "Tickets cost nine euros.", "start": 4.0, "end": 7.0, "modality": "speech", "origin": "subtitles"}]', '', 'speech', NULL, NULL, '2027-01-02 13:53:30.740048'),
    (10, '62c09e17f6125b9a3c8256082126f0fe', 'overlap', 'ok', False, 0.36985422740524787, '[{"source": "d3bf05b3c594cb84263bf216d55b299b", "text": "The mill is a ruin.", "start": 0, "end": 19, "modality": "text"}]', '', '', NULL, NULL, '2027-01-02 13:53:31.048028'),
    (11, 'a2419e25dbc7c7a300f93c569ff38786', 'overlap', 'ok', True, 0.98, '[{"source": "d9f87883c146b25f52464dd658f54ff2", "text": "The mill is a ruin in Lyon.", "start": 0, "end": 27, "modality": "text"}]', '', '', NULL, NULL, '2027-01-02 13:53:31.048028'),
    (12, '4c670a78bf37c3d3c707762adc3ff95c', 'battle-local-1|weights:d2316b54', 'ok', NULL, 0.22603910507813613, '[]', 'The second answer has more of the reference, keeps closer to the sources and covers more of the sources.', '', NULL, NULL, '2027-01-02 13:53:31.900722'),
    (13, '5e7b0e5cd1c1cbd485873268e8e70924', 'battle-local-1|weights:d2316b54', 'ok', NULL, 0.8095722760706977, '[]', 'The first answer has more of the reference, keeps closer to the sources and covers more of the sources.', '', NULL, NULL, '2027-01-02 13:53:31.900722');
CREATE TABLE vote_files("name" VARCHAR PRIMARY KEY, digest VARCHAR NOT NULL, random_sample BOOLEAN NOT NULL);
INSERT INTO vote_files VALUES
    ('votes.jsonl', '01886f30ad929b38bbd0094b2fa5808e', False);
CREATE TABLE votes(file VARCHAR NOT NULL, "position" INTEGER NOT NULL, "first" VARCHAR NOT NULL, "second" VARCHAR NOT NULL, "share" DOUBLE, query_id VARCHAR NOT NULL, human BOOLEAN NOT NULL, rater VARCHAR NOT NULL, both_bad BOOLEAN NOT NULL, "language" VARCHAR NOT NULL, battle VARCHAR NOT NULL, query VARCHAR NOT NULL, first_text VARCHAR, second_text VARCHAR, reason VARCHAR NOT NULL);
INSERT INTO votes VALUES
    ('votes.jsonl', 0, 'one', 'two', 1.0, 'mill', True, '', False, 'en', '5e7b0e5cd1c1cbd485873268e8e70924', 'What is the mill?', NULL, NULL, '');
