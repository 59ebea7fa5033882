import { AWS_OUT_OF_REACH } from './aws.ts';
import { errno } from './codes.ts';
import { lines, type Signature } from './signature.ts';

/** What stood in the way of a connection. */
export const NETWORK: readonly Signature[] = [
  {
    id: 'dns',
    cause: 'dns-failure',
    shows: 'a host name that does not resolve',
    phrases: lines(`
      getaddrinfo (enotfound|failed|eai fail)
      query (srv|txt|aaaa|) (enotfound|etimeout|eservfail|enodata|econnrefused)
      (eai again|eai noname|gaierror|nxdomain|servfail|php network getaddresses)
      cannot (translate|resolve|look up) (host|hostname|address|server|dns name|domain)
      (hostname resolving|name resolution|dns resolution|dns lookup|dns) (error|failed|exception)
      (unknown host|unresolved address|host not found|invalid dns|dns name resolver timeout) (exception|error)
      (host|hostname|remote name) ... cannot be resolved
      host not found in
      no such host
      name or service not known
      (temporary |)failure in name resolution
      nodename nor servname
      no address associated with (hostname|name)
      name (does not resolve|not resolved)
      cannot lookup address information
      (non existing domain|domain name not found|no resolvable bootstrap urls|client connector dns error)
      curl error 6
      (dns query name does not exist|all nameservers failed|no nameservers|dns resolution timeout|resolution lifetime expired)
      (timeout while contacting|cannot contact) dns servers
      (resolving timeout after|temporary error in name resolution|name lookup timeout|no data record of requested type)
      (unresolvable address|resolv error|err name not resolved)
      (failed host lookup|produced zero addresses|name resolver error)
      (cannot resolve proxy|wget bad address|nc bad address|ping bad address|no such domain|cannot resolve service name)
      getaddrinfo (no such|error|thread cannot)
      (errno 3 try again|dns get host entry)
      dial tcp lookup ... try again`),
    loose: [
      '(dns|name server|hostname lookup) ~ (timeout|failed|unreachable|cannot resolve|not found)',
      '(error resolving host|enotfound|unknown host|host not found|unresolvable host)',
      /(?:[Ff]ailed to|[Uu]nable to|[Cc]ould not|[Cc]annot) resolve:? ['"]?[a-z][\w-]{0,60}(?:\.[a-z][\w-]{0,60}){0,8}(?:['"] (?:after|[([])|\.(?:com|net|org|io|local|internal|svc)\b)/,
      /\S\.[a-z]{2,12} could not be resolved|could not be resolved \(\d/,
    ],
    // A database server may look up the name of each client, and goes on without it.
    unless: [/\[Warning\].{0,40} (?:IP address|Host ?name) '/],
  },
  {
    id: 'dns-server',
    cause: 'dns-failure',
    shows: 'a name server that does not answer',
    phrases: ['lookup ... 53 (io timeout|read connection refused|read udp|dial udp)', 'server misbehaving'],
    also: [{ phrases: [/dial tcp: lookup \S{1,260}: i\/o timeout|:53: i\/o timeout/] }],
  },
  {
    id: 'certificate',
    cause: 'certificate-invalid',
    shows: 'a certificate being refused',
    phrases: lines(`
      certificate (expired|not yet valid|revoked|untrusted|not trusted)
      (expired|self signed|revoked|untrusted) certificate (error|exception|in chain|in certificate chain)
      (error|alert|failed|reason|tls) (expired|self signed|bad) certificate
      depth zero self signed cert
      pkix path
      cannot find valid certification path
      certificate (verify|verification|validation) (failed|error)
      x509 (cannot validate certificate|cannot verify|certificate valid for|certificate not valid|certificate relies on|certificate specifies)
      cannot verify (first certificate|certificate|leaf signature|server certificate)
      cannot get (local |)issuer certificate
      (ssl validation failed|ssl certificate problem|ssl cert verification error|ssl peer unverified)
      certificate (error|exception)
      (cert altname invalid|does not match certificate|no subject alternative|no alternative certificate subject name)
      (remote certificate invalid|invalid peer certificate|remote certificate name mismatch|signed by unknown authority)
      certificate chain issued by authority that not trusted
      cannot establish trust relationship
      trust anchor for certification path not found
      curl error (51|60)
      (remote certificate chain errors|not time valid|untrusted root|not within its validity period|cert path validator exception)
      (err cert authority invalid|err cert date invalid|err cert common name invalid|self signed cert in chain)
      (peer certificate|server certificate) ... (cannot be authenticated|not recognized|not trusted|does not match)
      hostname ... (does not match either of|not verified)
      no trusted certificate found
      (hostname in certificate does not match|does not match the server certificate|certificate issuer not recognized)
      (trust anchors parameter must be non empty|validity check failed|tls certificate required|unknown certificate authority)
      does not match any of (dns names|ip addresses)`),
    loose: [
      'certificate ~ (expired|invalid|not valid|untrusted|unknown|rejected|mismatch|self signed|bad|cannot verify|cannot validate)',
      'certificate ... does not match',
      '(ssh remote key was not ok|chain validation failed|private key does not match|key too small|unknown ca|hostname mismatch|unknown issuer)',
      'certificate ... (did not validate|has expired|expired on|is not valid|not trusted)',
    ],
    unless: ['(gift|birth|course|medical) certificate', 'ah 01909'],
  },
  {
    id: 'network-blocked',
    cause: 'network-blocked',
    shows: 'connections being stopped on the way',
    addressed: true,
    phrases: [
      errno('101'),
      ...lines(`
        (network unreachable|enetunreach|administratively prohibited)
        (connect|sendto) (operation not permitted|eperm)
        socket in way forbidden by its access permissions
        (blocked|denied|dropped|rejected) by ... (firewall|network policy|security group|egress)
        client with ip address ... not allowed to access server
        (tunnel connection failed|connect tunnel failed response|cannot tunnel through proxy) ... 403
        received http code 403 from proxy
        (ufw block|packet filtered|egress denied)
        (vpc service controls|public network access disabled|host not in allowlist|proxy authentication required)
        ip address ... (not allowed to access|is not whitelisted|is not on your)`),
      / REJECT OK\b|\b(?:DROP|REJECT|DENIED)\W{1,3}IN=/,
      /(?:connect\(\) to|attempt to connect to|dial tcp|connect EACCES) [\d.]{7,15}:\d{1,5}(?: failed \(\d+|: connect): [Pp]ermission denied/,
    ],
    loose: [
      '(firewall|network policy|security group|egress) ~ (blocked|denied|blocks|rejected)',
      'ip ~ (not whitelisted|not allowlisted|not allowed)',
      'your ip ~ (blocked|banned|blacklisted)',
      '(outbound|egress|outgoing) (traffic|connection|connections|access|request|requests) ~ (blocked|denied|not allowed)',
      '(blocked|denied) by (proxy|waf|cloudflare|acl|network)',
      '(check|verify) ... (security group|security groups|firewall rules|vpc endpoint|nat gateway)',
    ],
    also: [AWS_OUT_OF_REACH],
    // A client that tries each address of a host meets this on IPv6, whatever is wrong with the others.
    unless: ['(connection refused|econnrefused|etimedout)'],
  },
];
