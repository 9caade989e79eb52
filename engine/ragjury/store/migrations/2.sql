-- Multiple-choice questions, each known by its set and its id.
CREATE TABLE questions (
    set_name VARCHAR NOT NULL,
    id VARCHAR NOT NULL,
    place BIGINT NOT NULL,  -- the order in which they are shown
    text VARCHAR NOT NULL,
    options VARCHAR NOT NULL,  -- JSON: from letters to texts
    answer VARCHAR NOT NULL,
    gold VARCHAR NOT NULL  -- JSON: the names of the documents that settle it
);

-- A run on those questions. Replies that were made otherwise have another signature, and never join it.
CREATE TABLE choice_runs (
    name VARCHAR PRIMARY KEY,
    place BIGINT NOT NULL,
    setup VARCHAR NOT NULL,  -- JSON
    signature VARCHAR NOT NULL
);

-- What a run made of a question. A reply is never replaced, but a failure is.
CREATE TABLE attempts (
    run VARCHAR NOT NULL,
    set_name VARCHAR NOT NULL,
    id VARCHAR NOT NULL,
    letter VARCHAR,
    fault VARCHAR,
    failure VARCHAR,
    fitted INTEGER NOT NULL,
    retrieved INTEGER NOT NULL,
    gold_position INTEGER,
    asked_again BOOLEAN NOT NULL,
    prompt VARCHAR,  -- a hash of the model and all that it was shown, by which runs share a reply
    body VARCHAR NOT NULL  -- JSON: the reply, and its snippets by key
);

-- The snippets that any prompt held, so that a run can be read without its corpus.
CREATE TABLE snippets (key VARCHAR NOT NULL, body VARCHAR NOT NULL);

-- How a retriever did on a question that names gold documents.
CREATE TABLE retrievals (
    corpus VARCHAR NOT NULL,
    retriever VARCHAR NOT NULL,
    set_name VARCHAR NOT NULL,
    id VARCHAR NOT NULL,
    held INTEGER NOT NULL,  -- how many of them the corpus holds
    ranks VARCHAR NOT NULL  -- JSON: the best rank of each one that is among the first 100 hits
);

-- The systems that can be asked. A definition holds the names of its secrets, never their values.
CREATE TABLE live_systems (name VARCHAR PRIMARY KEY, definition VARCHAR NOT NULL);

-- One collection of a live system's answers, which are stored under the name `system`.
CREATE TABLE runs (
    system VARCHAR PRIMARY KEY,
    family VARCHAR NOT NULL,  -- the live system
    number INTEGER NOT NULL,
    started VARCHAR NOT NULL,
    description VARCHAR NOT NULL,
    signature VARCHAR NOT NULL,  -- a hash of what was asked; only the same goes on with this run
    note VARCHAR NOT NULL,
    size INTEGER NOT NULL,
    paths VARCHAR NOT NULL,  -- JSON: where in a reply the answer and the sources were found
    questions VARCHAR NOT NULL  -- JSON
);

-- How asking one question of a run went, the last time. With a `fault`, there is no answer.
CREATE TABLE calls (
    system VARCHAR NOT NULL,
    query_id VARCHAR NOT NULL,
    seconds DOUBLE NOT NULL,
    tries INTEGER NOT NULL,
    input_tokens BIGINT,
    output_tokens BIGINT,
    fault VARCHAR,
    error VARCHAR
);

-- Votes on questions that were typed on the Ask page. Their answers belong to no run.
CREATE TABLE typed_votes (
    id VARCHAR NOT NULL,
    created VARCHAR NOT NULL,
    rater VARCHAR NOT NULL,
    query VARCHAR NOT NULL,
    share DOUBLE NOT NULL,  -- the first side's part of the win
    both_bad BOOLEAN NOT NULL,
    sides VARCHAR NOT NULL  -- JSON: for each, its live system, that one's signature, and its answer
);
