// Writes what follows from the code: the lists in kinds/parts, the schema for editors, and the manual's tables.
import { writeFileSync } from 'node:fs';
import { partLists } from './part-lists.ts';

for (const [path, text] of partLists()) writeFileSync(path, text);
// Imported only now, as both are made from those lists.
const { editorSchema } = await import('../cli/config/editor-schema.ts');
const { manualPages } = await import('./manual/pages.ts');
writeFileSync('pizarra.schema.json', `${JSON.stringify(editorSchema(), null, 2)}\n`);
for (const [path, text] of manualPages()) writeFileSync(path, text);
