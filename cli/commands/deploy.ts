import type { Command } from 'commander';
import { codeOf, messageOf, Refusal } from '../../shared/errors.ts';
import { optionsOf } from '../options.ts';

export function addDeployment(program: Command): void {
  program
    .command('synth')
    .description('write the configuration as a CloudFormation template; needs no account')
    .option('--out <folder>', 'where the template and its assets go', 'cdk.out')
    .action(async (_own, command: Command) => {
      const { synth } = await import('../deploy/synth.ts').catch(explainMissingCdk);
      await synth(optionsOf(command));
    });

  program
    .command('deploy')
    .description('deploy the configuration as a stack, or update that stack')
    .option('--yes', 'do not ask before changing the stack')
    .option('--bootstrap', 'bootstrap the account and Region for the CDK, if that has not been done')
    .action(async (_own, command: Command) => {
      const { deploy } = await import('../deploy/deploy.ts').catch(explainMissingCdk);
      await deploy(optionsOf(command));
    });

  program
    .command('add-approver')
    .description("let a person sign in to a deployed stack's console, and decide there")
    .argument('<email>')
    .option('--group <name>', "a service's own group, in place of the general approvers")
    .action(async (email: string, _own, command: Command) => {
      const { addApprover } = await import('../deploy/approver.ts');
      await addApprover(email, optionsOf(command));
    });
}

/** npm installs peer dependencies by itself, and Yarn does not. */
function explainMissingCdk(error: unknown): never {
  if (codeOf(error) !== 'ERR_MODULE_NOT_FOUND') throw error;
  throw new Refusal(503, `This needs aws-cdk-lib and constructs. Install them beside Pizarra. (${messageOf(error)})`);
}
