-- A small project as format 2 stored it, scored by the judge default-4, when faithfulness took each source
-- alone. It is frozen: every later version must open it. Its labels are scripted.

CREATE SEQUENCE answer_ids START 5;
CREATE SEQUENCE derivation_ids START 15;
CREATE SEQUENCE verdict_ids START 24;
CREATE TABLE answers(id BIGINT DEFAULT(nextval('answer_ids')) NOT NULL, "system" VARCHAR NOT NULL, query_id VARCHAR NOT NULL, query VARCHAR NOT NULL, text_id VARCHAR, "cluster" VARCHAR, ingredients VARCHAR NOT NULL, dangling INTEGER NOT NULL, incomplete BOOLEAN NOT NULL, extras VARCHAR NOT NULL, body VARCHAR NOT NULL);
INSERT INTO answers VALUES
    (1, 'sys', 'gate', 'When does the gate open?', 'q-942c129a7c', NULL, 'attribution,citations,nuggets,query,reference,sources', 0, False, '[]', '{"text": "The gate opens at nine [1]. The gate is red [2].", "sentences": [{"text": "The gate opens at nine.", "citations": ["1"], "start": 0, "end": 27}, {"text": "The gate is red.", "citations": ["2"], "start": 28, "end": 48}], "claims": null, "sources": [{"id": "1", "digest": "f6b99f6b40c7548a510c636160e00d8c", "path": null, "problem": null}, {"id": "2", "digest": "ce956a5e076635f221e46fd490674363", "path": null, "problem": null}], "recording": null, "reference": {"text": "The gate opens at nine.", "claims": null, "attributed": false}, "history": [], "off_topic": [], "relevant": null, "nuggets": []}'),
    (2, 'sys', 'shop', 'When does the shop open?', 'q-06151267dc', NULL, 'attribution,citations,nuggets,query,reference,sources', 0, False, '[]', '{"text": "The shop opens at ten [1]. The shop sells tea [1].", "sentences": [{"text": "The shop opens at ten.", "citations": ["1"], "start": 0, "end": 26}, {"text": "The shop sells tea.", "citations": ["1"], "start": 27, "end": 50}], "claims": null, "sources": [{"id": "1", "digest": "dffc305e057faa6d52cd6ec27b864045", "path": null, "problem": null}], "recording": null, "reference": {"text": "The shop opens at ten.", "claims": null, "attributed": false}, "history": [], "off_topic": [], "relevant": null, "nuggets": []}'),
    (3, 'sys', 'parcel', 'My parcel is damaged. Who pays?', 'q-00d760255e', NULL, 'attribution,citations,nuggets,query,reference,sources', 0, False, '[]', '{"text": "The parcel is damaged. The depot pays [1].", "sentences": [{"text": "The parcel is damaged.", "citations": [], "start": 0, "end": 22}, {"text": "The depot pays.", "citations": ["1"], "start": 23, "end": 42}], "claims": null, "sources": [{"id": "1", "digest": "a43c60ace56263c094fdb5053b51076f", "path": null, "problem": null}], "recording": null, "reference": {"text": "The depot pays.", "claims": null, "attributed": false}, "history": [], "off_topic": [], "relevant": null, "nuggets": []}'),
    (4, 'sys', 'ferry', 'When does the ferry leave?', 'q-c13ac7e259', NULL, 'attribution,citations,nuggets,query,reference,sources', 0, False, '[]', '{"text": "The ferry leaves at noon [1].", "sentences": [{"text": "The ferry leaves at noon.", "citations": ["1"], "start": 0, "end": 29}], "claims": null, "sources": [{"id": "1", "digest": "59d88c98eb489c84ed2aa781f2fe2354", "path": null, "problem": null}], "recording": null, "reference": {"text": "The ferry leaves at one.", "claims": null, "attributed": false}, "history": [], "off_topic": [], "relevant": null, "nuggets": []}');
CREATE TABLE attempts(run VARCHAR NOT NULL, set_name VARCHAR NOT NULL, id VARCHAR NOT NULL, letter VARCHAR, fault VARCHAR, failure VARCHAR, fitted INTEGER NOT NULL, retrieved INTEGER NOT NULL, gold_position INTEGER, asked_again BOOLEAN NOT NULL, prompt VARCHAR, body VARCHAR NOT NULL);
CREATE TABLE battles(check_id VARCHAR NOT NULL, "first" BIGINT NOT NULL, "second" BIGINT NOT NULL, identical BOOLEAN NOT NULL, "language" VARCHAR NOT NULL);
CREATE TABLE calls("system" VARCHAR NOT NULL, query_id VARCHAR NOT NULL, "seconds" DOUBLE NOT NULL, tries INTEGER NOT NULL, input_tokens BIGINT, output_tokens BIGINT, fault VARCHAR, "error" VARCHAR);
CREATE TABLE checks(id VARCHAR NOT NULL, kind VARCHAR NOT NULL, claim VARCHAR NOT NULL, context VARCHAR NOT NULL, "rule" VARCHAR NOT NULL, evidence VARCHAR NOT NULL);
INSERT INTO checks VALUES
    ('5cc3bbf853759cf0a5e1024701f459c8', 'support', 'The gate opens at nine.', 'The gate opens at nine.', 'together', '["f6b99f6b40c7548a510c636160e00d8c"]'),
    ('dd533b7aa85bf618e597d0edf15c0bc5', 'support', 'The gate opens at nine.', 'The gate opens at nine.', 'together', '["ce956a5e076635f221e46fd490674363"]'),
    ('ac7dfa76a48870966ca8a43d85f96a0b', 'support', 'The shop opens at ten.', 'The shop opens at ten.', 'together', '["dffc305e057faa6d52cd6ec27b864045"]'),
    ('d08443028ab6b4471829b1e648724b2c', 'support', 'The depot pays.', 'The depot pays.', 'together', '["a43c60ace56263c094fdb5053b51076f"]'),
    ('2ebb93306cde995249eaf55739270e24', 'support', 'The ferry leaves at one.', 'The ferry leaves at one.', 'together', '["59d88c98eb489c84ed2aa781f2fe2354"]'),
    ('b004f4f3e14642ad65633253e207771a', 'answer_faithfulness', 'The parcel is damaged. The depot pays.', 'My parcel is damaged. Who pays?', 'together', '["a43c60ace56263c094fdb5053b51076f"]'),
    ('11d76da249481a4b5a287ef3e7fb9329', 'answer_faithfulness', 'The ferry leaves at noon.', 'When does the ferry leave?', 'together', '["59d88c98eb489c84ed2aa781f2fe2354"]'),
    ('d8babb7343a508866f8f70adeb7f97bd', 'support', 'The gate is red.', 'The gate is red.', 'together', '["f6b99f6b40c7548a510c636160e00d8c"]'),
    ('a6ab3d7badccfa7cb877e67b4f55a92f', 'support', 'The ferry leaves at noon.', 'The ferry leaves at noon.', 'together', '["74b1519edcc48a8590302f139c8ceae3"]'),
    ('12246e79667225880d0c111f12e489a7', 'support', 'The gate opens at nine.', 'The gate opens at nine.', 'any', '["ce956a5e076635f221e46fd490674363", "f6b99f6b40c7548a510c636160e00d8c"]'),
    ('21baf459b2dfb2b5d179c95babc83f29', 'support', 'The shop opens at ten.', 'The shop opens at ten.', 'together', '["6fb38324678c4cea5ce4ca90bffe4363"]'),
    ('b5640ebcb0cb8e1e3aa1658f4ca368af', 'support', 'The gate opens at nine.', 'The gate opens at nine.', 'together', '["7c2f879db1720a931347e989296ca595"]'),
    ('02e854593a0d2ee064a4e539b59fe575', 'support', 'The gate is red.', 'The gate is red.', 'any', '["ce956a5e076635f221e46fd490674363", "f6b99f6b40c7548a510c636160e00d8c"]'),
    ('e34df3e2511aa2e0efdbfa908fc98465', 'support', 'The ferry leaves at noon.', 'The ferry leaves at noon.', 'together', '["59d88c98eb489c84ed2aa781f2fe2354"]'),
    ('b74ffa39262377856eddbd98a15e702e', 'answer_faithfulness', 'The gate opens at nine. The gate is red.', 'When does the gate open?', 'together', '["ce956a5e076635f221e46fd490674363", "f6b99f6b40c7548a510c636160e00d8c"]'),
    ('c08f7d553548dd2de0507402b961b3b6', 'support', 'The depot pays.', 'The depot pays.', 'together', '["bcba426839f62cad52aa16ec325b6c11"]'),
    ('420487c81b622fc6166650c49796be4d', 'support', 'The shop sells tea.', 'The shop sells tea.', 'together', '["6fb38324678c4cea5ce4ca90bffe4363"]'),
    ('f6d7a595f79f28d45e66627d17a2fbd5', 'support', 'The shop sells tea.', 'The shop sells tea.', 'together', '["dffc305e057faa6d52cd6ec27b864045"]'),
    ('b66f414aa4a1cf514cd7bac12145d853', 'answer_faithfulness', 'The shop opens at ten. The shop sells tea.', 'When does the shop open?', 'together', '["dffc305e057faa6d52cd6ec27b864045"]'),
    ('b2ca45a0d7a127b816223dd8885acc77', 'support', 'The parcel is damaged.', 'The parcel is damaged.', 'together', '["a43c60ace56263c094fdb5053b51076f"]'),
    ('8ba30b28e4bd7f25e37ee77127fd0e18', 'support', 'The gate is red.', 'The gate is red.', 'together', '["ce956a5e076635f221e46fd490674363", "f6b99f6b40c7548a510c636160e00d8c"]'),
    ('cabdb0d689e05b3e08a528982828c5c2', 'support', 'The ferry leaves at noon daily.', 'The ferry leaves at noon.', 'together', '["74b1519edcc48a8590302f139c8ceae3"]'),
    ('59b1de2ee52d5df069e8e9245a5c934b', 'support', 'The ferry leaves at noon daily.', 'The ferry leaves at noon.', 'together', '["59d88c98eb489c84ed2aa781f2fe2354"]');
CREATE TABLE choice_runs("name" VARCHAR PRIMARY KEY, place BIGINT NOT NULL, setup VARCHAR NOT NULL, signature VARCHAR NOT NULL);
CREATE TABLE derivations(id BIGINT DEFAULT(nextval('derivation_ids')) NOT NULL, "key" VARCHAR NOT NULL, maker VARCHAR NOT NULL, body VARCHAR NOT NULL);
INSERT INTO derivations VALUES
    (1, '525af600bd9e0099e32cecde81e40814', 'rules-3', '{"sentences": [{"text": "The gate opens at nine.", "citations": ["1"], "start": 0, "end": 27}, {"text": "The gate is red.", "citations": ["2"], "start": 28, "end": 48}], "claims": [{"text": "The gate opens at nine.", "sentences": [0], "citations": ["1"], "weight": 1.0}, {"text": "The gate is red.", "sentences": [1], "citations": ["2"], "weight": 1.0}], "text": "The gate opens at nine. The gate is red."}'),
    (2, 'fcc1be76b4f22860539bf4a220ab1003', 'rules-3', '{"sentences": [{"text": "The gate opens at nine.", "citations": [], "start": 0, "end": 23}], "claims": [{"text": "The gate opens at nine.", "sentences": [0], "citations": [], "weight": 1.0}], "text": "The gate opens at nine."}'),
    (3, '4d55f67e5965348e08c41a59f07ec1ba', 'rules-3', '{"sentences": [{"text": "The shop opens at ten.", "citations": ["1"], "start": 0, "end": 26}, {"text": "The shop sells tea.", "citations": ["1"], "start": 27, "end": 50}], "claims": [{"text": "The shop opens at ten.", "sentences": [0], "citations": ["1"], "weight": 1.0}, {"text": "The shop sells tea.", "sentences": [1], "citations": ["1"], "weight": 1.0}], "text": "The shop opens at ten. The shop sells tea."}'),
    (4, '2631c0dbb87a2453672c3cbb4a5df3df', 'rules-3', '{"sentences": [{"text": "The shop opens at ten.", "citations": [], "start": 0, "end": 22}], "claims": [{"text": "The shop opens at ten.", "sentences": [0], "citations": [], "weight": 1.0}], "text": "The shop opens at ten."}'),
    (5, '1f27d0370c32645e8033b5505c26293f', 'rules-3', '{"sentences": [{"text": "The parcel is damaged.", "citations": [], "start": 0, "end": 22}, {"text": "The depot pays.", "citations": ["1"], "start": 23, "end": 42}], "claims": [{"text": "The parcel is damaged.", "sentences": [0], "citations": [], "weight": 1.0}, {"text": "The depot pays.", "sentences": [1], "citations": ["1"], "weight": 1.0}], "text": "The parcel is damaged. The depot pays."}'),
    (6, 'c2fd7875ceba853c573290c7f4fc1643', 'rules-3', '{"sentences": [{"text": "The depot pays.", "citations": [], "start": 0, "end": 15}], "claims": [{"text": "The depot pays.", "sentences": [0], "citations": [], "weight": 1.0}], "text": "The depot pays."}'),
    (7, '5a0fffe88647706ceff33d258da982be', 'rules-3', '{"sentences": [{"text": "The ferry leaves at noon.", "citations": ["1"], "start": 0, "end": 29}], "claims": [{"text": "The ferry leaves at noon.", "sentences": [0], "citations": ["1"], "weight": 1.0}], "text": "The ferry leaves at noon."}'),
    (8, '93860edee650201d52d2ce6739c980be', 'rules-3', '{"sentences": [{"text": "The ferry leaves at one.", "citations": [], "start": 0, "end": 24}], "claims": [{"text": "The ferry leaves at one.", "sentences": [0], "citations": [], "weight": 1.0}], "text": "The ferry leaves at one."}'),
    (9, '5cc3bbf853759cf0a5e1024701f459c8', 'default-4|models:8e7e5af5+6f5cf0a2+b5113eb3+e8f8c211|weights:c14946d4|segments:cover-1|facts:rules-3|relevance:likeness-1|criteria:ares-1|threshold:0.5', 'true'),
    (10, 'dd533b7aa85bf618e597d0edf15c0bc5', 'default-4|models:8e7e5af5+6f5cf0a2+b5113eb3+e8f8c211|weights:c14946d4|segments:cover-1|facts:rules-3|relevance:likeness-1|criteria:ares-1|threshold:0.5', 'false'),
    (11, 'ac7dfa76a48870966ca8a43d85f96a0b', 'default-4|models:8e7e5af5+6f5cf0a2+b5113eb3+e8f8c211|weights:c14946d4|segments:cover-1|facts:rules-3|relevance:likeness-1|criteria:ares-1|threshold:0.5', 'true'),
    (12, 'd08443028ab6b4471829b1e648724b2c', 'default-4|models:8e7e5af5+6f5cf0a2+b5113eb3+e8f8c211|weights:c14946d4|segments:cover-1|facts:rules-3|relevance:likeness-1|criteria:ares-1|threshold:0.5', 'true'),
    (13, '2ebb93306cde995249eaf55739270e24', 'default-4|models:8e7e5af5+6f5cf0a2+b5113eb3+e8f8c211|weights:c14946d4|segments:cover-1|facts:rules-3|relevance:likeness-1|criteria:ares-1|threshold:0.5', 'true'),
    (14, '5a0fffe88647706ceff33d258da982be', 'edited', '{"sentences": [{"text": "The ferry leaves at noon.", "citations": ["1"], "start": 0, "end": 29}], "claims": [{"text": "The ferry leaves at noon daily.", "sentences": [0], "citations": ["1"], "weight": 1.0}], "text": "The ferry leaves at noon."}');
CREATE TABLE drawn(draw INTEGER NOT NULL, "position" INTEGER NOT NULL, check_id VARCHAR NOT NULL, "share" DOUBLE NOT NULL, "key" DOUBLE NOT NULL);
INSERT INTO drawn VALUES
    (1, 0, '59b1de2ee52d5df069e8e9245a5c934b', 0.31692034219913423, 1.8967646763044315),
    (1, 1, 'b2ca45a0d7a127b816223dd8885acc77', 0.13355651380256275, 2.817255637307148),
    (1, 2, 'd08443028ab6b4471829b1e648724b2c', 0.1099046287996606, 3.2086104278098717),
    (1, 3, 'f6d7a595f79f28d45e66627d17a2fbd5', 0.1099046287996606, 5.004262093766679),
    (1, 4, '12246e79667225880d0c111f12e489a7', 0.1099046287996606, 6.8235382733855205),
    (1, 5, '02e854593a0d2ee064a4e539b59fe575', 0.10990462879966059, 7.041239752165474),
    (1, 6, 'ac7dfa76a48870966ca8a43d85f96a0b', 0.1099046287996606, 7.914272210083854),
    (2, 0, 'd08443028ab6b4471829b1e648724b2c', 0.10883713863939025, 0.41486555172586154),
    (2, 1, 'cabdb0d689e05b3e08a528982828c5c2', 0.3244522000464682, 0.9366397360101278),
    (2, 2, 'd8babb7343a508866f8f70adeb7f97bd', 0.10883713863939024, 3.0854354744688925),
    (2, 3, 'b2ca45a0d7a127b816223dd8885acc77', 0.13136210675658053, 3.1088027109402203),
    (2, 4, '21baf459b2dfb2b5d179c95babc83f29', 0.10883713863939025, 5.354615552156379),
    (2, 5, '5cc3bbf853759cf0a5e1024701f459c8', 0.10883713863939025, 6.921518780790794),
    (2, 6, '420487c81b622fc6166650c49796be4d', 0.10883713863939024, 7.487333310650109);
CREATE TABLE draws(id INTEGER PRIMARY KEY, "system" VARCHAR NOT NULL, metric VARCHAR NOT NULL, seed BIGINT NOT NULL, budget INTEGER NOT NULL, extent INTEGER NOT NULL, given INTEGER NOT NULL);
INSERT INTO draws VALUES
    (1, 'sys', 'faithfulness', 1, 7, 7, 0),
    (2, 'sys', 'info_p', 1, 7, 7, 0);
CREATE TABLE features("key" VARCHAR NOT NULL, feature VARCHAR NOT NULL, maker VARCHAR NOT NULL, "value" DOUBLE);
CREATE TABLE files("content" VARCHAR PRIMARY KEY, file VARCHAR NOT NULL);
CREATE TABLE "indexes"(whole VARCHAR PRIMARY KEY, maker VARCHAR NOT NULL, "after" BIGINT NOT NULL, body VARCHAR NOT NULL);
CREATE TABLE labels(id BIGINT NOT NULL, event_id VARCHAR NOT NULL, check_id VARCHAR NOT NULL, annotator VARCHAR NOT NULL, choice VARCHAR, origin VARCHAR NOT NULL, subject VARCHAR NOT NULL, created VARCHAR NOT NULL, note VARCHAR NOT NULL, tags VARCHAR NOT NULL, "seconds" DOUBLE, moment_source VARCHAR, moment DOUBLE, shown_left VARCHAR);
INSERT INTO labels VALUES
    (1, 'faithfulness59b1de', '59b1de2ee52d5df069e8e9245a5c934b', 'ann', 'unsupported', 'queue', '{"kind": "support", "claim": "The ferry leaves at noon daily.", "context": "The ferry leaves at noon.", "system": "sys", "query_id": "ferry", "metric": "info_p_collection", "rival": ""}', '2027-01-02T09:48:32+00:00', '', '[]', NULL, NULL, NULL, NULL),
    (2, 'faithfulnessb2ca45', 'b2ca45a0d7a127b816223dd8885acc77', 'ann', 'unsupported', 'queue', '{"kind": "support", "claim": "The parcel is damaged.", "context": "The parcel is damaged.", "system": "sys", "query_id": "parcel", "metric": "info_p_collection", "rival": ""}', '2027-01-02T09:48:32+00:00', '', '[]', NULL, NULL, NULL, NULL),
    (3, 'faithfulnessd08443', 'd08443028ab6b4471829b1e648724b2c', 'ann', 'supported', 'queue', '{"kind": "support", "claim": "The depot pays.", "context": "The depot pays.", "system": "sys", "query_id": "parcel", "metric": "info_p_collection", "rival": ""}', '2027-01-02T09:48:32+00:00', '', '[]', NULL, NULL, NULL, NULL),
    (4, 'faithfulnessf6d7a5', 'f6d7a595f79f28d45e66627d17a2fbd5', 'ann', 'supported', 'queue', '{"kind": "support", "claim": "The shop sells tea.", "context": "The shop sells tea.", "system": "sys", "query_id": "shop", "metric": "info_p_collection", "rival": ""}', '2027-01-02T09:48:32+00:00', '', '[]', NULL, NULL, NULL, NULL),
    (5, 'faithfulness12246e', '12246e79667225880d0c111f12e489a7', 'ann', 'supported', 'queue', '{"kind": "support", "claim": "The gate opens at nine.", "context": "The gate opens at nine.", "system": "sys", "query_id": "gate", "metric": "info_p_collection", "rival": ""}', '2027-01-02T09:48:32+00:00', '', '[]', NULL, NULL, NULL, NULL),
    (6, 'faithfulness02e854', '02e854593a0d2ee064a4e539b59fe575', 'ann', 'unsupported', 'queue', '{"kind": "support", "claim": "The gate is red.", "context": "The gate is red.", "system": "sys", "query_id": "gate", "metric": "info_p_collection", "rival": ""}', '2027-01-02T09:48:32+00:00', '', '[]', NULL, NULL, NULL, NULL),
    (7, 'faithfulnessac7dfa', 'ac7dfa76a48870966ca8a43d85f96a0b', 'ann', 'supported', 'queue', '{"kind": "support", "claim": "The shop opens at ten.", "context": "The shop opens at ten.", "system": "sys", "query_id": "shop", "metric": "info_r", "rival": ""}', '2027-01-02T09:48:32+00:00', '', '[]', NULL, NULL, NULL, NULL),
    (8, 'info_pcabdb0', 'cabdb0d689e05b3e08a528982828c5c2', 'ann', 'unsupported', 'queue', '{"kind": "support", "claim": "The ferry leaves at noon daily.", "context": "The ferry leaves at noon.", "system": "sys", "query_id": "ferry", "metric": "info_p", "rival": ""}', '2027-01-02T09:48:32+00:00', '', '[]', NULL, NULL, NULL, NULL),
    (9, 'info_pd8babb', 'd8babb7343a508866f8f70adeb7f97bd', 'ann', 'unsupported', 'queue', '{"kind": "support", "claim": "The gate is red.", "context": "The gate is red.", "system": "sys", "query_id": "gate", "metric": "info_p", "rival": ""}', '2027-01-02T09:48:32+00:00', '', '[]', NULL, NULL, NULL, NULL),
    (10, 'info_p21baf4', '21baf459b2dfb2b5d179c95babc83f29', 'ann', 'supported', 'queue', '{"kind": "support", "claim": "The shop opens at ten.", "context": "The shop opens at ten.", "system": "sys", "query_id": "shop", "metric": "info_p", "rival": ""}', '2027-01-02T09:48:32+00:00', '', '[]', NULL, NULL, NULL, NULL),
    (11, 'info_p5cc3bb', '5cc3bbf853759cf0a5e1024701f459c8', 'ann', 'supported', 'queue', '{"kind": "support", "claim": "The gate opens at nine.", "context": "The gate opens at nine.", "system": "sys", "query_id": "gate", "metric": "info_p", "rival": ""}', '2027-01-02T09:48:32+00:00', '', '[]', NULL, NULL, NULL, NULL),
    (12, 'info_p420487', '420487c81b622fc6166650c49796be4d', 'ann', 'unsupported', 'queue', '{"kind": "support", "claim": "The shop sells tea.", "context": "The shop sells tea.", "system": "sys", "query_id": "shop", "metric": "info_p", "rival": ""}', '2027-01-02T09:48:32+00:00', '', '[]', NULL, NULL, NULL, NULL),
    (13, 'db85ba4e3ef5404f801e727f08b5b372', '2ebb93306cde995249eaf55739270e24', 'owner', 'supported', 'inspect', '{"kind": "support", "claim": "The ferry leaves at one.", "context": "The ferry leaves at one.", "system": "sys", "query_id": "ferry", "metric": "info_r", "rival": ""}', '2027-01-02T09:48:32+00:00', '', '[]', NULL, NULL, NULL, NULL);
CREATE TABLE leases(check_id VARCHAR NOT NULL, annotator VARCHAR NOT NULL, expires DOUBLE NOT NULL, packed BOOLEAN NOT NULL);
INSERT INTO leases VALUES
    ('cabdb0d689e05b3e08a528982828c5c2', 'ann', 1798883612.6451082, False),
    ('d8babb7343a508866f8f70adeb7f97bd', 'ann', 1798883612.6451082, False),
    ('21baf459b2dfb2b5d179c95babc83f29', 'ann', 1798883612.6451082, False),
    ('5cc3bbf853759cf0a5e1024701f459c8', 'ann', 1798883612.6451082, False),
    ('420487c81b622fc6166650c49796be4d', 'ann', 1798883612.6451082, False);
CREATE TABLE live_systems("name" VARCHAR PRIMARY KEY, definition VARCHAR NOT NULL);
CREATE TABLE logins("name" VARCHAR PRIMARY KEY, salt VARCHAR NOT NULL, hash VARCHAR NOT NULL);
CREATE TABLE picks(check_id VARCHAR NOT NULL, chance DOUBLE NOT NULL, pool INTEGER NOT NULL);
CREATE TABLE "plans"(answer BIGINT NOT NULL, metric VARCHAR NOT NULL, claims INTEGER NOT NULL, decomposer VARCHAR NOT NULL, attribution VARCHAR NOT NULL, provisional BOOLEAN NOT NULL);
INSERT INTO plans VALUES
    (1, 'info_p', 2, 'rules-3', '', False),
    (1, 'info_r', 2, 'rules-3', '', False),
    (1, 'cite_p', 2, 'rules-3', 'derived by default-4|models:8e7e5af5+6f5cf0a2+b5113eb3+e8f8c211|weights:c14946d4|segments:cover-1|facts:rules-3|relevance:likeness-1|criteria:ares-1|threshold:0.5', False),
    (1, 'info_p_collection', 2, 'rules-3', '', False),
    (1, 'faithfulness', 2, 'rules-3', '', False),
    (1, 'answer_faithfulness', 2, 'rules-3', '', False),
    (2, 'info_p', 2, 'rules-3', '', False),
    (2, 'info_r', 2, 'rules-3', '', False),
    (2, 'cite_p', 2, 'rules-3', 'derived by default-4|models:8e7e5af5+6f5cf0a2+b5113eb3+e8f8c211|weights:c14946d4|segments:cover-1|facts:rules-3|relevance:likeness-1|criteria:ares-1|threshold:0.5', False),
    (2, 'info_p_collection', 2, 'rules-3', '', False),
    (2, 'faithfulness', 2, 'rules-3', '', False),
    (2, 'answer_faithfulness', 2, 'rules-3', '', False),
    (3, 'info_p', 2, 'rules-3', '', False),
    (3, 'info_r', 2, 'rules-3', '', False),
    (3, 'cite_p', 2, 'rules-3', 'derived by default-4|models:8e7e5af5+6f5cf0a2+b5113eb3+e8f8c211|weights:c14946d4|segments:cover-1|facts:rules-3|relevance:likeness-1|criteria:ares-1|threshold:0.5', False),
    (3, 'info_p_collection', 2, 'rules-3', '', False),
    (3, 'faithfulness', 2, 'rules-3', '', False),
    (3, 'answer_faithfulness', 2, 'rules-3', '', False),
    (4, 'answer_faithfulness', 1, 'edited', '', False),
    (4, 'cite_p', 1, 'edited', 'derived by default-4|models:8e7e5af5+6f5cf0a2+b5113eb3+e8f8c211|weights:c14946d4|segments:cover-1|facts:rules-3|relevance:likeness-1|criteria:ares-1|threshold:0.5', False),
    (4, 'faithfulness', 1, 'edited', '', False),
    (4, 'info_p', 1, 'edited', '', False),
    (4, 'info_p_collection', 1, 'edited', '', False),
    (4, 'info_r', 1, 'rules-3', '', False);
CREATE TABLE questions(set_name VARCHAR NOT NULL, id VARCHAR NOT NULL, place BIGINT NOT NULL, "text" VARCHAR NOT NULL, "options" VARCHAR NOT NULL, answer VARCHAR NOT NULL, gold VARCHAR NOT NULL);
CREATE TABLE retrievals(corpus VARCHAR NOT NULL, retriever VARCHAR NOT NULL, set_name VARCHAR NOT NULL, id VARCHAR NOT NULL, held INTEGER NOT NULL, ranks VARCHAR NOT NULL);
CREATE TABLE runs("system" VARCHAR PRIMARY KEY, "family" VARCHAR NOT NULL, number INTEGER NOT NULL, started VARCHAR NOT NULL, description VARCHAR NOT NULL, signature VARCHAR NOT NULL, note VARCHAR NOT NULL, size INTEGER NOT NULL, paths VARCHAR NOT NULL, questions VARCHAR NOT NULL);
CREATE TABLE sessions(id INTEGER PRIMARY KEY, metric VARCHAR NOT NULL, systems VARCHAR NOT NULL, labels INTEGER NOT NULL, overlap DOUBLE NOT NULL, guidelines VARCHAR NOT NULL, hints BOOLEAN NOT NULL, seed BIGINT NOT NULL, open BOOLEAN NOT NULL, reveal BOOLEAN NOT NULL);
INSERT INTO sessions VALUES
    (1, 'faithfulness', '["sys"]', 7, 0.0, 'Supported: the evidence states the whole claim, or it plainly follows.
Unsupported: the evidence contradicts the claim, backs only part of it, or says nothing. What you know yourself does not count.
Can''t tell: you cannot read or understand the evidence.
Bad claim: it is garbled, or states nothing that could be checked.
The sentence is there to help you read the claim. It is not evidence.', True, 1, True, False),
    (2, 'info_p', '["sys"]', 7, 0.0, 'Supported: the evidence states the whole claim, or it plainly follows.
Unsupported: the evidence contradicts the claim, backs only part of it, or says nothing. What you know yourself does not count.
Can''t tell: you cannot read or understand the evidence.
Bad claim: it is garbled, or states nothing that could be checked.
The sentence is there to help you read the claim. It is not evidence.', True, 1, True, False);
CREATE TABLE settings("key" VARCHAR PRIMARY KEY, "value" VARCHAR NOT NULL);
INSERT INTO settings VALUES
    ('format_version', '2'),
    ('judges', '{"default": "default-4|models:8e7e5af5+6f5cf0a2+b5113eb3+e8f8c211|weights:c14946d4|segments:cover-1|facts:rules-3|relevance:likeness-1|criteria:ares-1|threshold:0.5"}'),
    ('costs', '{"default-4|models:8e7e5af5+6f5cf0a2+b5113eb3+e8f8c211|weights:c14946d4|segments:cover-1|facts:rules-3|relevance:likeness-1|criteria:ares-1|threshold:0.5": [0, 0, 0, 19, 10.542801532000794]}'),
    ('judge', 'default-4|models:8e7e5af5+6f5cf0a2+b5113eb3+e8f8c211|weights:c14946d4|segments:cover-1|facts:rules-3|relevance:likeness-1|criteria:ares-1|threshold:0.5'),
    ('judge_spec', 'default'),
    ('fresh:1', '388098986543587011084,4541012128201603817,7,0'),
    ('fresh:2', '388098986543587011084,11758764047469918197,14,7');
CREATE TABLE snippets("key" VARCHAR NOT NULL, body VARCHAR NOT NULL);
CREATE TABLE sources(digest VARCHAR NOT NULL, "text" VARCHAR NOT NULL, problem VARCHAR, media VARCHAR, whole VARCHAR);
INSERT INTO sources VALUES
    ('f6b99f6b40c7548a510c636160e00d8c', 'The gate opens at nine.', NULL, NULL, NULL),
    ('ce956a5e076635f221e46fd490674363', 'The gate is green.', NULL, NULL, NULL),
    ('dffc305e057faa6d52cd6ec27b864045', 'The shop opens at ten. The shop sells tea.', NULL, NULL, NULL),
    ('a43c60ace56263c094fdb5053b51076f', 'The depot pays.', NULL, NULL, NULL),
    ('59d88c98eb489c84ed2aa781f2fe2354', 'The ferry leaves at noon.', NULL, NULL, NULL),
    ('7c2f879db1720a931347e989296ca595', 'The gate opens at nine. The gate is red.', NULL, NULL, NULL),
    ('bcba426839f62cad52aa16ec325b6c11', 'The parcel is damaged. The depot pays.', NULL, NULL, NULL),
    ('74b1519edcc48a8590302f139c8ceae3', 'The ferry leaves at one.', NULL, NULL, NULL),
    ('6fb38324678c4cea5ce4ca90bffe4363', 'The shop opens at ten.', NULL, NULL, NULL);
CREATE TABLE tasks("session" INTEGER NOT NULL, rank INTEGER NOT NULL, check_id VARCHAR NOT NULL, draw INTEGER NOT NULL, seats INTEGER NOT NULL);
INSERT INTO tasks VALUES
    (1, 1, '59b1de2ee52d5df069e8e9245a5c934b', 1, 1),
    (1, 2, 'b2ca45a0d7a127b816223dd8885acc77', 1, 1),
    (1, 3, 'd08443028ab6b4471829b1e648724b2c', 1, 1),
    (1, 4, 'f6d7a595f79f28d45e66627d17a2fbd5', 1, 1),
    (1, 5, '12246e79667225880d0c111f12e489a7', 1, 1),
    (1, 6, '02e854593a0d2ee064a4e539b59fe575', 1, 1),
    (1, 7, 'ac7dfa76a48870966ca8a43d85f96a0b', 1, 1),
    (2, 1, 'cabdb0d689e05b3e08a528982828c5c2', 2, 1),
    (2, 2, 'd8babb7343a508866f8f70adeb7f97bd', 2, 1),
    (2, 3, '21baf459b2dfb2b5d179c95babc83f29', 2, 1),
    (2, 4, '5cc3bbf853759cf0a5e1024701f459c8', 2, 1),
    (2, 5, '420487c81b622fc6166650c49796be4d', 2, 1);
CREATE TABLE terms(answer BIGINT NOT NULL, metric VARCHAR NOT NULL, claim INTEGER NOT NULL, weight DOUBLE NOT NULL, check_id VARCHAR, reason VARCHAR, "names" VARCHAR NOT NULL, about VARCHAR NOT NULL, "value" DOUBLE);
INSERT INTO terms VALUES
    (1, 'info_p', 0, 1.0, '5cc3bbf853759cf0a5e1024701f459c8', NULL, '["reference"]', '', NULL),
    (1, 'info_p', 1, 1.0, 'd8babb7343a508866f8f70adeb7f97bd', NULL, '["reference"]', '', NULL),
    (1, 'info_r', 0, 1.0, 'b5640ebcb0cb8e1e3aa1658f4ca368af', NULL, '["answer"]', '', NULL),
    (1, 'cite_p', 0, 1.0, '5cc3bbf853759cf0a5e1024701f459c8', NULL, '["1"]', '', NULL),
    (1, 'cite_p', 1, 1.0, NULL, 'not_in_reference', '[]', '', NULL),
    (1, 'info_p_collection', 0, 1.0, '12246e79667225880d0c111f12e489a7', NULL, '["2", "1"]', '', NULL),
    (1, 'info_p_collection', 1, 1.0, '02e854593a0d2ee064a4e539b59fe575', NULL, '["2", "1"]', '', NULL),
    (1, 'faithfulness', 0, 1.0, '12246e79667225880d0c111f12e489a7', NULL, '["2", "1"]', '', NULL),
    (1, 'faithfulness', 1, 1.0, '02e854593a0d2ee064a4e539b59fe575', NULL, '["2", "1"]', '', NULL),
    (1, 'answer_faithfulness', 0, 1.0, 'b74ffa39262377856eddbd98a15e702e', NULL, '["2", "1"]', 'The whole answer', NULL),
    (2, 'info_p', 0, 1.0, '21baf459b2dfb2b5d179c95babc83f29', NULL, '["reference"]', '', NULL),
    (2, 'info_p', 1, 1.0, '420487c81b622fc6166650c49796be4d', NULL, '["reference"]', '', NULL),
    (2, 'info_r', 0, 1.0, 'ac7dfa76a48870966ca8a43d85f96a0b', NULL, '["answer"]', '', NULL),
    (2, 'cite_p', 0, 1.0, '21baf459b2dfb2b5d179c95babc83f29', NULL, '["1"]', '', NULL),
    (2, 'cite_p', 1, 1.0, '420487c81b622fc6166650c49796be4d', NULL, '["1"]', '', NULL),
    (2, 'info_p_collection', 0, 1.0, 'ac7dfa76a48870966ca8a43d85f96a0b', NULL, '["1"]', '', NULL),
    (2, 'info_p_collection', 1, 1.0, 'f6d7a595f79f28d45e66627d17a2fbd5', NULL, '["1"]', '', NULL),
    (2, 'faithfulness', 0, 1.0, 'ac7dfa76a48870966ca8a43d85f96a0b', NULL, '["1"]', '', NULL),
    (2, 'faithfulness', 1, 1.0, 'f6d7a595f79f28d45e66627d17a2fbd5', NULL, '["1"]', '', NULL),
    (2, 'answer_faithfulness', 0, 1.0, 'b66f414aa4a1cf514cd7bac12145d853', NULL, '["1"]', 'The whole answer', NULL),
    (3, 'info_p', 0, 1.0, 'b2ca45a0d7a127b816223dd8885acc77', NULL, '["reference"]', '', NULL),
    (3, 'info_p', 1, 1.0, 'd08443028ab6b4471829b1e648724b2c', NULL, '["reference"]', '', NULL),
    (3, 'info_r', 0, 1.0, 'c08f7d553548dd2de0507402b961b3b6', NULL, '["answer"]', '', NULL),
    (3, 'cite_p', 0, 1.0, NULL, 'uncited', '[]', '', NULL),
    (3, 'cite_p', 1, 1.0, 'd08443028ab6b4471829b1e648724b2c', NULL, '["1"]', '', NULL),
    (3, 'info_p_collection', 0, 1.0, 'b2ca45a0d7a127b816223dd8885acc77', NULL, '["1"]', '', NULL),
    (3, 'info_p_collection', 1, 1.0, 'd08443028ab6b4471829b1e648724b2c', NULL, '["1"]', '', NULL),
    (3, 'faithfulness', 0, 1.0, 'b2ca45a0d7a127b816223dd8885acc77', NULL, '["1"]', '', NULL),
    (3, 'faithfulness', 1, 1.0, 'd08443028ab6b4471829b1e648724b2c', NULL, '["1"]', '', NULL),
    (3, 'answer_faithfulness', 0, 1.0, 'b004f4f3e14642ad65633253e207771a', NULL, '["1"]', 'The whole answer', NULL),
    (4, 'answer_faithfulness', 0, 1.0, '11d76da249481a4b5a287ef3e7fb9329', NULL, '["1"]', 'The whole answer', NULL),
    (4, 'cite_p', 0, 1.0, 'cabdb0d689e05b3e08a528982828c5c2', NULL, '["1"]', '', NULL),
    (4, 'faithfulness', 0, 1.0, '59b1de2ee52d5df069e8e9245a5c934b', NULL, '["1"]', '', NULL),
    (4, 'info_p', 0, 1.0, 'cabdb0d689e05b3e08a528982828c5c2', NULL, '["reference"]', '', NULL),
    (4, 'info_p_collection', 0, 1.0, '59b1de2ee52d5df069e8e9245a5c934b', NULL, '["1"]', '', NULL),
    (4, 'info_r', 0, 1.0, '2ebb93306cde995249eaf55739270e24', NULL, '["answer"]', '', NULL);
CREATE TABLE typed_votes(id VARCHAR NOT NULL, created VARCHAR NOT NULL, rater VARCHAR NOT NULL, query VARCHAR NOT NULL, "share" DOUBLE NOT NULL, both_bad BOOLEAN NOT NULL, sides VARCHAR NOT NULL);
CREATE TABLE verdicts(id BIGINT DEFAULT(nextval('verdict_ids')) NOT NULL, check_id VARCHAR NOT NULL, rater VARCHAR NOT NULL, status VARCHAR NOT NULL, supported BOOLEAN, probability DOUBLE, segments VARCHAR NOT NULL, detail VARCHAR NOT NULL, modalities VARCHAR NOT NULL, "conflict" VARCHAR, orders VARCHAR, created TIMESTAMP DEFAULT(make_timestamp(epoch_us(now()))) NOT NULL);
INSERT INTO verdicts VALUES
    (1, '5cc3bbf853759cf0a5e1024701f459c8', 'default-4|models:8e7e5af5+6f5cf0a2+b5113eb3+e8f8c211|weights:c14946d4|segments:cover-1|facts:rules-3|relevance:likeness-1|criteria:ares-1|threshold:0.5', 'ok', True, 0.9949470994644096, '[{"source": "f6b99f6b40c7548a510c636160e00d8c", "text": "The gate opens at nine.", "start": 0, "end": 23, "modality": "text"}]', '', '', NULL, NULL, '2027-01-02 09:48:25.751464'),
    (2, 'dd533b7aa85bf618e597d0edf15c0bc5', 'default-4|models:8e7e5af5+6f5cf0a2+b5113eb3+e8f8c211|weights:c14946d4|segments:cover-1|facts:rules-3|relevance:likeness-1|criteria:ares-1|threshold:0.5', 'ok', False, 0.008148155758722821, '[{"source": "ce956a5e076635f221e46fd490674363", "text": "The gate is green.", "start": 0, "end": 18, "modality": "text"}]', 'The closest evidence does not give nine.', '', NULL, NULL, '2027-01-02 09:48:25.751464'),
    (3, 'ac7dfa76a48870966ca8a43d85f96a0b', 'default-4|models:8e7e5af5+6f5cf0a2+b5113eb3+e8f8c211|weights:c14946d4|segments:cover-1|facts:rules-3|relevance:likeness-1|criteria:ares-1|threshold:0.5', 'ok', True, 0.9934603433832574, '[{"source": "dffc305e057faa6d52cd6ec27b864045", "text": "The shop opens at ten.", "start": 0, "end": 22, "modality": "text"}]', '', '', NULL, NULL, '2027-01-02 09:48:25.751464'),
    (4, 'd08443028ab6b4471829b1e648724b2c', 'default-4|models:8e7e5af5+6f5cf0a2+b5113eb3+e8f8c211|weights:c14946d4|segments:cover-1|facts:rules-3|relevance:likeness-1|criteria:ares-1|threshold:0.5', 'ok', True, 0.9957349164041261, '[{"source": "a43c60ace56263c094fdb5053b51076f", "text": "The depot pays.", "start": 0, "end": 15, "modality": "text"}]', '', '', NULL, NULL, '2027-01-02 09:48:25.751464'),
    (5, '2ebb93306cde995249eaf55739270e24', 'default-4|models:8e7e5af5+6f5cf0a2+b5113eb3+e8f8c211|weights:c14946d4|segments:cover-1|facts:rules-3|relevance:likeness-1|criteria:ares-1|threshold:0.5', 'ok', True, 0.9005068012077893, '[{"source": "59d88c98eb489c84ed2aa781f2fe2354", "text": "The ferry leaves at noon.", "start": 0, "end": 25, "modality": "text"}]', '', '', NULL, NULL, '2027-01-02 09:48:25.751464'),
    (6, '12246e79667225880d0c111f12e489a7', 'default-4|models:8e7e5af5+6f5cf0a2+b5113eb3+e8f8c211|weights:c14946d4|segments:cover-1|facts:rules-3|relevance:likeness-1|criteria:ares-1|threshold:0.5', 'ok', True, 0.9949470994644096, '[{"source": "f6b99f6b40c7548a510c636160e00d8c", "text": "The gate opens at nine.", "start": 0, "end": 23, "modality": "text"}]', '', '', NULL, NULL, '2027-01-02 09:48:26.034622'),
    (7, 'b5640ebcb0cb8e1e3aa1658f4ca368af', 'default-4|models:8e7e5af5+6f5cf0a2+b5113eb3+e8f8c211|weights:c14946d4|segments:cover-1|facts:rules-3|relevance:likeness-1|criteria:ares-1|threshold:0.5', 'ok', True, 0.9945321084158427, '[{"source": "7c2f879db1720a931347e989296ca595", "text": "The gate opens at nine.", "start": 0, "end": 23, "modality": "text"}]', '', '', NULL, NULL, '2027-01-02 09:48:26.034622'),
    (8, '02e854593a0d2ee064a4e539b59fe575', 'default-4|models:8e7e5af5+6f5cf0a2+b5113eb3+e8f8c211|weights:c14946d4|segments:cover-1|facts:rules-3|relevance:likeness-1|criteria:ares-1|threshold:0.5', 'ok', False, 0.012893381288704165, '[{"source": "ce956a5e076635f221e46fd490674363", "text": "The gate is green.", "start": 0, "end": 18, "modality": "text"}]', 'The closest evidence seems to say otherwise.', '', NULL, NULL, '2027-01-02 09:48:26.034622'),
    (9, 'd8babb7343a508866f8f70adeb7f97bd', 'default-4|models:8e7e5af5+6f5cf0a2+b5113eb3+e8f8c211|weights:c14946d4|segments:cover-1|facts:rules-3|relevance:likeness-1|criteria:ares-1|threshold:0.5', 'ok', False, 0.007479763227443655, '[{"source": "f6b99f6b40c7548a510c636160e00d8c", "text": "The gate opens at nine.", "start": 0, "end": 23, "modality": "text"}]', 'The closest evidence does not say this.', '', NULL, NULL, '2027-01-02 09:48:26.034622'),
    (10, '21baf459b2dfb2b5d179c95babc83f29', 'default-4|models:8e7e5af5+6f5cf0a2+b5113eb3+e8f8c211|weights:c14946d4|segments:cover-1|facts:rules-3|relevance:likeness-1|criteria:ares-1|threshold:0.5', 'ok', True, 0.9945942573765204, '[{"source": "6fb38324678c4cea5ce4ca90bffe4363", "text": "The shop opens at ten.", "start": 0, "end": 22, "modality": "text"}]', '', '', NULL, NULL, '2027-01-02 09:48:26.034622'),
    (11, '420487c81b622fc6166650c49796be4d', 'default-4|models:8e7e5af5+6f5cf0a2+b5113eb3+e8f8c211|weights:c14946d4|segments:cover-1|facts:rules-3|relevance:likeness-1|criteria:ares-1|threshold:0.5', 'ok', False, 0.008905540212179314, '[{"source": "6fb38324678c4cea5ce4ca90bffe4363", "text": "The shop opens at ten.", "start": 0, "end": 22, "modality": "text"}]', 'The closest evidence does not say this.', '', NULL, NULL, '2027-01-02 09:48:26.034622'),
    (12, 'f6d7a595f79f28d45e66627d17a2fbd5', 'default-4|models:8e7e5af5+6f5cf0a2+b5113eb3+e8f8c211|weights:c14946d4|segments:cover-1|facts:rules-3|relevance:likeness-1|criteria:ares-1|threshold:0.5', 'ok', True, 0.99592355544175, '[{"source": "dffc305e057faa6d52cd6ec27b864045", "text": "The shop sells tea.", "start": 23, "end": 42, "modality": "text"}]', '', '', NULL, NULL, '2027-01-02 09:48:26.034622'),
    (13, 'b2ca45a0d7a127b816223dd8885acc77', 'default-4|models:8e7e5af5+6f5cf0a2+b5113eb3+e8f8c211|weights:c14946d4|segments:cover-1|facts:rules-3|relevance:likeness-1|criteria:ares-1|threshold:0.5', 'ok', False, 0.09112989497225743, '[{"source": "a43c60ace56263c094fdb5053b51076f", "text": "The depot pays.", "start": 0, "end": 15, "modality": "text"}]', '', '', NULL, NULL, '2027-01-02 09:48:26.034622'),
    (14, 'c08f7d553548dd2de0507402b961b3b6', 'default-4|models:8e7e5af5+6f5cf0a2+b5113eb3+e8f8c211|weights:c14946d4|segments:cover-1|facts:rules-3|relevance:likeness-1|criteria:ares-1|threshold:0.5', 'ok', True, 0.995628642678506, '[{"source": "bcba426839f62cad52aa16ec325b6c11", "text": "The depot pays.", "start": 23, "end": 38, "modality": "text"}]', '', '', NULL, NULL, '2027-01-02 09:48:26.034622'),
    (15, 'a6ab3d7badccfa7cb877e67b4f55a92f', 'default-4|models:8e7e5af5+6f5cf0a2+b5113eb3+e8f8c211|weights:c14946d4|segments:cover-1|facts:rules-3|relevance:likeness-1|criteria:ares-1|threshold:0.5', 'ok', True, 0.7728327205717483, '[{"source": "74b1519edcc48a8590302f139c8ceae3", "text": "The ferry leaves at one.", "start": 0, "end": 24, "modality": "text"}]', '', '', NULL, NULL, '2027-01-02 09:48:26.034622'),
    (16, 'e34df3e2511aa2e0efdbfa908fc98465', 'default-4|models:8e7e5af5+6f5cf0a2+b5113eb3+e8f8c211|weights:c14946d4|segments:cover-1|facts:rules-3|relevance:likeness-1|criteria:ares-1|threshold:0.5', 'ok', True, 0.9950154257972292, '[{"source": "59d88c98eb489c84ed2aa781f2fe2354", "text": "The ferry leaves at noon.", "start": 0, "end": 25, "modality": "text"}]', '', '', NULL, NULL, '2027-01-02 09:48:26.034622'),
    (17, '8ba30b28e4bd7f25e37ee77127fd0e18', 'default-4|models:8e7e5af5+6f5cf0a2+b5113eb3+e8f8c211|weights:c14946d4|segments:cover-1|facts:rules-3|relevance:likeness-1|criteria:ares-1|threshold:0.5', 'ok', False, 0.008757973980723796, '[{"source": "ce956a5e076635f221e46fd490674363", "text": "The gate is green.", "start": 0, "end": 18, "modality": "text"}, {"source": "f6b99f6b40c7548a510c636160e00d8c", "text": "The gate opens at nine.", "start": 0, "end": 23, "modality": "text"}]', 'The closest evidence seems to say otherwise.', '', NULL, NULL, '2027-01-02 09:48:26.142621'),
    (18, 'b74ffa39262377856eddbd98a15e702e', 'default-4|models:8e7e5af5+6f5cf0a2+b5113eb3+e8f8c211|weights:c14946d4|segments:cover-1|facts:rules-3|relevance:likeness-1|criteria:ares-1|threshold:0.5', 'ok', False, 0.1410636097272724, '[{"source": "ce956a5e076635f221e46fd490674363", "text": "The gate is green.", "start": 0, "end": 18, "modality": "text"}]', 'Claims supported: 1 of 2. Least supported: “The gate is red.” The closest evidence seems to say otherwise.', '', NULL, NULL, '2027-01-02 09:48:26.157386'),
    (19, 'b66f414aa4a1cf514cd7bac12145d853', 'default-4|models:8e7e5af5+6f5cf0a2+b5113eb3+e8f8c211|weights:c14946d4|segments:cover-1|facts:rules-3|relevance:likeness-1|criteria:ares-1|threshold:0.5', 'ok', True, 0.9946911869382555, '[{"source": "dffc305e057faa6d52cd6ec27b864045", "text": "The shop opens at ten.", "start": 0, "end": 22, "modality": "text"}, {"source": "dffc305e057faa6d52cd6ec27b864045", "text": "The shop sells tea.", "start": 23, "end": 42, "modality": "text"}]', 'Claims supported: 2 of 2.', '', NULL, NULL, '2027-01-02 09:48:26.157386'),
    (20, 'b004f4f3e14642ad65633253e207771a', 'default-4|models:8e7e5af5+6f5cf0a2+b5113eb3+e8f8c211|weights:c14946d4|segments:cover-1|facts:rules-3|relevance:likeness-1|criteria:ares-1|threshold:0.5', 'ok', False, 0.30123283080055796, '[{"source": "a43c60ace56263c094fdb5053b51076f", "text": "The depot pays.", "start": 0, "end": 15, "modality": "text"}]', 'Claims supported: 1 of 2. Least supported: “The parcel is damaged.”', '', NULL, NULL, '2027-01-02 09:48:26.157386'),
    (21, '11d76da249481a4b5a287ef3e7fb9329', 'default-4|models:8e7e5af5+6f5cf0a2+b5113eb3+e8f8c211|weights:c14946d4|segments:cover-1|facts:rules-3|relevance:likeness-1|criteria:ares-1|threshold:0.5', 'ok', True, 0.9950154257972292, '[{"source": "59d88c98eb489c84ed2aa781f2fe2354", "text": "The ferry leaves at noon.", "start": 0, "end": 25, "modality": "text"}]', '', '', NULL, NULL, '2027-01-02 09:48:26.157386'),
    (22, '59b1de2ee52d5df069e8e9245a5c934b', 'default-4|models:8e7e5af5+6f5cf0a2+b5113eb3+e8f8c211|weights:c14946d4|segments:cover-1|facts:rules-3|relevance:likeness-1|criteria:ares-1|threshold:0.5', 'ok', False, 0.2689414213699951, '[{"source": "59d88c98eb489c84ed2aa781f2fe2354", "text": "The ferry leaves at noon.", "start": 0, "end": 25, "modality": "text"}]', 'The closest evidence has much the same words, but does not say this.', '', NULL, NULL, '2027-01-02 09:48:30.852931'),
    (23, 'cabdb0d689e05b3e08a528982828c5c2', 'default-4|models:8e7e5af5+6f5cf0a2+b5113eb3+e8f8c211|weights:c14946d4|segments:cover-1|facts:rules-3|relevance:likeness-1|criteria:ares-1|threshold:0.5', 'ok', True, 0.5979968653951141, '[{"source": "74b1519edcc48a8590302f139c8ceae3", "text": "The ferry leaves at one.", "start": 0, "end": 24, "modality": "text"}]', '', '', NULL, NULL, '2027-01-02 09:48:30.852931');
CREATE TABLE vote_files("name" VARCHAR PRIMARY KEY, digest VARCHAR NOT NULL, random_sample BOOLEAN NOT NULL);
CREATE TABLE votes(file VARCHAR NOT NULL, "position" INTEGER NOT NULL, "first" VARCHAR NOT NULL, "second" VARCHAR NOT NULL, "share" DOUBLE, query_id VARCHAR NOT NULL, human BOOLEAN NOT NULL, rater VARCHAR NOT NULL, both_bad BOOLEAN NOT NULL, "language" VARCHAR NOT NULL, battle VARCHAR NOT NULL, query VARCHAR NOT NULL, first_text VARCHAR, second_text VARCHAR, reason VARCHAR NOT NULL);
