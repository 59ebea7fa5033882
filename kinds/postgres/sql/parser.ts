// Loading this compiles 1.7 MB of WebAssembly, so it is imported only when there is a query to check.
export { loadModule, parse } from 'libpg-query';
