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

SELECT url, coalesce(tier, 'unrated') AS tier, issuer, id AS rule_id, prefix
FROM (SELECT DISTINCT url FROM query_table(urls_table)) AS urls
LEFT JOIN rules ON resolver.covers(prefix, url)
QUALIFY row_number() OVER (
    PARTITION BY url ORDER BY length(regexp_replace(prefix, '^https?://', '')) DESC, seq DESC
) = 1;

-- A claim's scope may hold it to some sources, as a matrix's cells are held to their subjects.
CREATE OR REPLACE MACRO resolver.is_hold(pair) AS regexp_matches(pair, '^@(issuer|site|source)=');

-- The rest of a scope: what the claim is said of.
CREATE OR REPLACE MACRO resolver.about(scope) AS [pair FOR pair IN scope IF NOT resolver.is_hold(pair)];

-- Whether a page may speak for a claim with this scope. `urls` are those that it goes by, and the
-- rest is of the one that served it. An issuer that has only a path on a site is not that site.
CREATE OR REPLACE MACRO resolver.admits(scope, urls, served, issuer, prefix) AS
len([pair FOR pair IN scope IF resolver.is_hold(pair) AND CASE split_part(pair, '=', 1)
    WHEN '@issuer' THEN pair[9:] = issuer
    WHEN '@site' THEN resolver.covers(pair[7:], served) AND (issuer IS NULL OR NOT contains(prefix, '/'))
    ELSE list_contains(urls, pair[9:])
END IS NOT true]) = 0;
