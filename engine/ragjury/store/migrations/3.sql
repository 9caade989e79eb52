-- Format 3. Each block below is one addition.
SELECT 1;
