import { rootCertificates } from 'node:tls';
import rds from 'aws-ssl-profiles';

/** Node does not trust RDS's own authorities, and naming any replaces the public ones, which RDS Proxy uses. */
export const authorities = [...rds.ca, ...rootCertificates];
