/**
 * Every kind of resource, by its folder. `npm run generate` lists their parts in `parts/`, in this order, which also
 * decides between two findings that rank alike.
 */
export const KINDS = [
  'ecs',
  'lambda',
  'load-balancer',
  'http',
  'tcp',
  'postgres',
  'mysql',
  'rds',
  'redis',
  'elasticache',
  'sqs',
  'disk',
  'custom',
] as const;
