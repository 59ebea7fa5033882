import { PHP_FAULTS } from './php/scenarios.ts';
import { php } from './php/stack.ts';
import { RELEASE_FAULTS } from './python/release-scenarios.ts';
import { SHOP_FAULTS } from './python/shop-scenarios.ts';
import { python } from './python/stack.ts';
import { STORE_FAULTS } from './python/store-scenarios.ts';
import { RUBY_FAULTS } from './ruby/scenarios.ts';
import { ruby } from './ruby/stack.ts';
import { on, type Scenario } from './scenario.ts';

export const SCENARIOS: readonly Scenario[] = [
  ...on(python, 'python', [...STORE_FAULTS, ...SHOP_FAULTS, ...RELEASE_FAULTS]),
  ...on(php, 'php', PHP_FAULTS),
  ...on(ruby, 'ruby', RUBY_FAULTS),
];
