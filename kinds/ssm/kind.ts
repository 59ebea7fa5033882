import * as z from 'zod';
import type { KindConfig } from '../../shared/config/kind-config.ts';
import { isDeployTimeValue, text } from '../../shared/config/values.ts';
import type { Describe } from '../../shared/resources/description.ts';

const DOCUMENT = /^(?:arn:[\w-]+:ssm:[\w-]*:(?:\d{12})?:document\/)?[\w.-]{3,128}$/;
const VERSION = "must be a version's number, $DEFAULT or $LATEST";

const matching = (pattern: RegExp, error: string) =>
  z.string().refine((value) => isDeployTimeValue(value) || pattern.test(value), { error });

/** A string is tried first. Read as numbers, the account 012345678901 and the version 1.10 would each lose a zero. */
const item = z.union([z.string(), z.json()]);
const parameter = z.union([z.string(), z.array(item), z.json()]);

/** By convention, the parameter in which a document takes the role that it runs as. */
export const ROLE_PARAMETER = 'AutomationAssumeRole';

export const config = {
  actions: [
    z.strictObject({
      type: z.literal('ssm-automation'),
      document: matching(DOCUMENT, "must be a document's name or its ARN, which ends in document/NAME").describe(
        "The document's name or ARN. A shared document needs its ARN.",
      ),
      version: z
        .union([z.number().int().positive(VERSION), matching(/^(?:[1-9]\d*|\$DEFAULT|\$LATEST)$/, VERSION)], VERSION)
        .optional()
        .describe('A number, `$DEFAULT` or `$LATEST`. Default: `$DEFAULT`.'),
      parameters: z
        .record(text, parameter)
        .optional()
        .describe('The values of the parameters that the document declares.'),
      role: matching(/^arn:[\w-]+:iam::\d{12}:role\/[\w+=,.@/-]+$/, "must be a role's ARN")
        .optional()
        .describe('The ARN of the role that the document runs as.'),
      description: text.optional().describe('What the document does, in words for the approver.'),
    }),
  ],
} satisfies KindConfig;

export const describe: Describe = {
  actions: {
    'ssm-automation': {
      changes: 'blamed',
      misfit: ({ role, parameters }) =>
        role && parameters?.[ROLE_PARAMETER] !== undefined
          ? `is ssm-automation, with both role and parameters.${ROLE_PARAMETER}. Keep only role`
          : undefined,
    },
  },
};
