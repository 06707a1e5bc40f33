-- A tier's place in the order, 1 being the highest. NULL for excluded.
CREATE OR REPLACE MACRO resolver.tier_rank(tier) AS
list_position(['original', 'official', 'secondary', 'unrated'], tier);

-- Whether an authority rule covers a URL: a host with its subdomains, or a URL prefix that ends
-- between two path segments, so that /acme does not cover /acme-fans.
CREATE OR REPLACE MACRO resolver.covers(prefix, url) AS
CASE
    WHEN NOT contains(prefix, '/')
        THEN ends_with('.' || regexp_extract(url, '://(\[[^/]*\]|[^/:]*)', 1), '.' || prefix)
    ELSE list_bool_or([
        starts_with(spelling || '/', rtrim(prefix, '/') || '/')
            OR starts_with(spelling, prefix || '?') OR starts_with(spelling, prefix || '#')
            OR starts_with(spelling, prefix || '&') AND contains(prefix, '?')
        FOR spelling IN [url, regexp_replace(url, '^https?://', '')]
    ])
END;

-- The authority of each URL, by the longest rule that covers it.
CREATE OR REPLACE MACRO resolver.authority(urls_table, up_to) AS TABLE
WITH rules AS (
    SELECT * FROM record.authorities
    WHERE seq <= up_to AND id NOT IN (FROM resolver.retracted(up_to))
)

SELECT url, coalesce(tier, 'unrated') AS tier, issuer, id AS rule_id
FROM (SELECT DISTINCT url FROM query_table(urls_table)) AS urls
LEFT JOIN rules ON resolver.covers(prefix, url)
QUALIFY row_number() OVER (
    PARTITION BY url ORDER BY length(regexp_replace(prefix, '^https?://', '')) DESC, seq DESC
) = 1;
