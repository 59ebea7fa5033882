import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { perRegion } from './clients.ts';

// Every client finds its Region in the same way, and this one is in every bundle already.
const clientIn = perRegion((region) => new DynamoDBClient(region ? { region } : {}));

/** The Region that a resource names, or else the user's own. */
export const regionName = (region?: string) => clientIn(region).config.region();
