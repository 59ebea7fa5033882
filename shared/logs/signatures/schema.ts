import { DATABASE_WORDS } from '../stores.ts';
import { sqlState } from './codes.ts';
import { lines, type Signature } from './signature.ts';

/** A database whose tables are not those that the code expects. */
export const SCHEMA: readonly Signature[] = [
  {
    id: 'missing-column-or-table',
    cause: 'schema-mismatch',
    shows: 'queries for a column or table that is not there',
    phrases: [
      /\b(?:[Cc]olumn|[Rr]elation|[Tt]able) (?:\S{1,130} ){1,4}does(?: not|n\\?'t) exist/,
      /\b(?:[Cc]olumn|[Rr]elation|[Tt]able) \\?['"`]\S{1,130} (?:\S{1,130} ){0,3}already exists/,
    ],
  },
  {
    id: 'unknown-column',
    cause: 'schema-mismatch',
    shows: 'queries for a column or table that is not there',
    phrases: [
      sqlState('42703|42p01|42s02|42s22'),
      ...lines(`
        no such (column|table)
        no column named
        (schema validation missing|wrong column type|hibernate exception missing column|hibernate exception missing table)
        invalid (column|object) name
        (table or view does not exist|base table or view not found|unconfigured table|undefined column name)
        ora (00904|00942)
        (pending migration error|migrations pending|target database not up to date|cannot locate revision)
        migration checksum mismatch
        (duplicate column name|unknown table|unknown attribute error|missing attribute error)
        there is already an object named
        (dirty database version|inconsistent migration history|migrations have failed validation|unapplied migration)
        (model backing the|pending model changes)
        (cached plan must not change result type|column count does not match)
        cannot find ... in the schema cache
        (missing destination name|no column found for name)
        (detected applied migration not resolved|detected resolved migration not applied|detected failed migration)
        field ... does not have a default value
        (liquibase exception validation failed|change sets check sum)
        (check that column key exists|invalid input value for enum|multiple head revisions|need to upgrade the database)
        column ... of type ... but expression is of type
        unknown (field|argument) ... on model
        columns but ... values supplied
        (created|migrated|written) (by|with) a newer version`),
    ],
    also: [
      {
        phrases: [],
        loose: [
          '(column|columns|table|tables|relation|keyspace) ~ (not found|missing|unknown|does not exist)',
          '(column|table|relation) ... already exists',
          '(type|function|procedure|schema|sequence|view) ~ does not exist',
          '(schema|schema version|database version) ~ (mismatch|out of date|not up to date|outdated|behind|too old|too new|newer|incompatible)',
          '(pending|unapplied) migrations',
        ],
        near: [...DATABASE_WORDS, 'migration'],
        unless: ['(duplicate key|unique|from clause|entity not found)'],
      },
    ],
    loose: [
      'migration ~ (failed|not applied|not run|required|missing)',
      '(please|need to|must|forget to|cannot) (run|apply) (pending |database |)migrations',
      '(error|exception|failed) (when |while |)(running|applying|executing) migration',
      '(database|db|schema) version ... (lower than|higher than|newer than|older than|does not match|not supported)',
      'schema ~ (mismatch|out of sync|out of date|drift|incompatible)',
    ],
  },
];
