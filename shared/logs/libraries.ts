const anyOf = (words: string) => words.trim().split(/\s+/).join('|').replaceAll('.', '\\.');

/** Where runtimes and package managers keep their code. */
const FOLDERS = new RegExp(
  [
    /(?:^|[\\/])(?:(?:site|dist)-packages|node_modules|vendor|gems|\.yarn|\.venv)[\\/]/,
    /[\\/]lib(?:64)?[\\/](?:python|pypy|ruby|go\b)|\\Python\d{0,3}\\Lib\\|^\/var\/(?:runtime|lang)\/|^\/opt\/python\//,
    /^(?:node:|internal\/|ext:|<|\/_\/|phar:|\/usr\/share\/php\/)|^(?:events|net|timers|_\w{1,30})\.js\b/,
    /\/pkg\/mod\/|@v\d|^\/usr\/local\/go\/|\/libexec\/src\//,
    // Lambda has a function's Python packages beside its own code.
    /^\/var\/task\/(?:boto3|botocore|urllib3|requests|sqlalchemy|psycopg2?|pymysql|redis|django|flask|fastapi)\//,
  ]
    .map(({ source }) => source)
    .join('|'),
);

/** A JVM or .NET frame names no folder, so its library is known by its package. */
const PACKAGES = new RegExp(
  `^(?:${anyOf(`
    java javax jakarta jdk sun com.sun kotlin kotlinx scala groovy clojure akka play reactor rx feign okhttp3 okio
    retrofit2 graphql lombok liquibase oracle lambdainternal software.amazon redis.clients ch.qos net.bytebuddy net.sf
    org.springframework org.apache org.hibernate org.eclipse org.glassfish org.jboss org.wildfly org.xnio org.postgresql
    org.mariadb org.h2 org.sqlite org.jooq org.jdbi org.mybatis org.flywaydb org.redisson org.elasticsearch org.slf4j
    org.opensearch org.aspectj org.codehaus org.thymeleaf org.bson org.quartz org.junit org.jetbrains org.graalvm
    com.zaxxer com.mysql com.mongodb com.mchange com.amazonaws com.google com.fasterxml com.microsoft com.azure
    com.rabbitmq com.netflix com.squareup com.datastax com.alibaba com.newrelic datadog
    io.netty io.grpc io.lettuce io.micrometer io.opentelemetry io.undertow io.vertx io.quarkus io.smallrye io.micronaut
    io.ktor io.r2dbc io.reactivex io.dropwizard io.sentry io.github.resilience4j
    System Microsoft Npgsql MySql MySqlConnector StackExchange Newtonsoft Amazon Azure Google Grpc Polly Dapper Serilog
    MediatR MassTransit MongoDB RabbitMQ Confluent Swashbuckle Castle Autofac AutoMapper Hangfire Pomelo Oracle Interop
  `)})\\.|\\$\\$(?:Enhancer|FastClass|Spring)|\\$Proxy\\d|^lambda_method`,
);

const GO_STANDARD = new RegExp(
  `^(?:${anyOf('runtime panic net database sync reflect encoding os io bufio context crypto syscall time testing log fmt strconv strings')})(?:[./]|$)`,
);

export const isLibraryFile = (path: string) => FOLDERS.test(path);
export const isLibraryMethod = (name: string) => PACKAGES.test(name);
export const isGoLibrary = (name: string, path: string) => GO_STANDARD.test(name) || FOLDERS.test(path);
