// Writes the files that follow from others: the lists in kinds/parts, then the schema that editors use.
import { writeFileSync } from 'node:fs';
import { partLists } from './part-lists.ts';

for (const [path, text] of partLists()) writeFileSync(path, text);
// Only now, as it is made from those lists.
const { editorSchema } = await import('../cli/config/editor-schema.ts');
writeFileSync('pizarra.schema.json', `${JSON.stringify(editorSchema(), null, 2)}\n`);
