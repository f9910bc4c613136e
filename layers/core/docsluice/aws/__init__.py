"""The stack: records in DynamoDB, results in S3, and the lifecycle that keeps both true to the inbox."""
