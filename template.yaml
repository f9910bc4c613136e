AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: docsluice - drop a file in the inbox, get blocks and chunks

Parameters:
  DocMindSecretArn:
    Description: 'Optional. A secret {"accessKeyId", "accessKeySecret"}. With it, files go to Alibaba Cloud in Hangzhou.'
    Type: String
    Default: ""
    AllowedPattern: "|arn:[^:]+:secretsmanager:.+-[A-Za-z0-9]{6}"
    ConstraintDescription: must be the secret's whole ARN, which ends in a hyphen and six characters
  Routing:
    Description: auto means docmind when DocMindSecretArn is given, and local-first when it is not.
    Type: String
    Default: auto
    AllowedValues: [auto, local-first, docmind]
  VisionSecretArn:
    Description: 'Optional. A secret {"apiKey"}. With it, scanned pages and figures go to the vision endpoint.'
    Type: String
    Default: ""
    AllowedPattern: "|arn:[^:]+:secretsmanager:.+-[A-Za-z0-9]{6}"
    ConstraintDescription: must be the secret's whole ARN, which ends in a hyphen and six characters
  VisionBaseUrl:
    Description: Optional. An OpenAI-compatible endpoint in place of Bailian's in Beijing.
    Type: String
    Default: ""
    AllowedPattern: "|https?://.+"
  ChunkMaxTokens:
    Type: Number
    Default: 512
    MinValue: 16
  ChunkOverlap:
    Type: Number
    Default: 64
    MinValue: 0
  MoreSettings:
    Description: 'Any other settings as JSON, such as {"docmind_vlm": true}. No secrets.'
    Type: String
    Default: "{}"
    AllowedPattern: '\{[\s\S]*\}'
  WatchBucket:
    Description: Optional. An existing bucket in this Region to parse as well as the inbox. It is only ever read.
    Type: String
    Default: ""
    AllowedPattern: "[a-z0-9.-]*"
  WatchPrefix:
    Description: Optional. Parse only the keys of WatchBucket that start with this. Percent-encode what is not ASCII.
    Type: String
    Default: ""
    AllowedPattern: "([ -$&-~]|%[0-9A-Fa-f]{2})*"
    ConstraintDescription: must be ASCII, with other characters and the percent sign encoded as in a URL, such as %E6%96%87/
  WatchKeyArn:
    Description: Optional. The KMS key of WatchBucket's objects, if it is one of your own.
    Type: String
    Default: ""
  BedrockExport:
    Description: Keep one file for each chunk under bedrock/, for an Amazon Bedrock knowledge base.
    Type: String
    Default: "false"
    AllowedValues: ["false", "true", "False", "True"]  # SAM CLI passes an unquoted YAML true as True
  # Together, these defaults stay within the 10 Lambda executions at once that a new account may have.
  MaxRunningFiles:
    Description: How many files may be read and published at once. One that waits for OCR or a provider does not count.
    Type: Number
    Default: 3
    MinValue: 1
    MaxValue: 5000
  MaxOcrPages:
    Description: How many pages and pictures local OCR may read at once, of all files together.
    Type: Number
    Default: 2
    MinValue: 1
    MaxValue: 5000
  MaxDocMindJobs:
    Description: How many jobs Document Mind may have at once. A job needs a function only for each poll.
    Type: Number
    Default: 10
    MinValue: 1
    MaxValue: 5000
  MaxVisionRequests:
    Description: How many requests the vision endpoint may have at once, of all files together.
    Type: Number
    Default: 2
    MinValue: 1
    MaxValue: 5000
  RouterConcurrency:
    Description: How many routers may take events from the queue at once, and how many more a backfill may have.
    Type: Number
    Default: 2
    MinValue: 2
    MaxValue: 1000
  WorkerMemory:
    Description: Megabytes for reading and for publishing one file. A new account may not allow more than 3008.
    Type: Number
    Default: 3008
    MinValue: 1024
    MaxValue: 10240
  AlarmTopicArn:
    Description: Optional. An SNS topic that the alarms notify.
    Type: String
    Default: ""

Rules:
  DocMindNeedsItsSecret:
    RuleCondition: !Equals [!Ref Routing, docmind]
    Assertions:
      - Assert: !Not [!Equals [!Ref DocMindSecretArn, ""]]
        AssertDescription: Routing docmind needs DocMindSecretArn.

Conditions:
  HasDocMind: !Not [!Equals [!Ref DocMindSecretArn, ""]]
  HasVisionSecret: !Not [!Equals [!Ref VisionSecretArn, ""]]
  HasWatchBucket: !Not [!Equals [!Ref WatchBucket, ""]]
  HasWatchKey: !Not [!Equals [!Ref WatchKeyArn, ""]]
  HasAlarmTopic: !Not [!Equals [!Ref AlarmTopicArn, ""]]
  RoutingIsAuto: !Equals [!Ref Routing, auto]

Globals:
  Function:
    Runtime: python3.13
    Architectures: [arm64]  # or x86_64; the layer's Makefile reads this line
    Handler: app.handler
    MemorySize: 1769  # one whole core; docs/deploying.md shows what each function needs
    Timeout: 900
    LoggingConfig:
      LogGroup: !Ref Logs
    Environment:
      Variables:
        POWERTOOLS_SERVICE_NAME: !Ref AWS::StackName
        PYDANTIC_DISABLE_PLUGINS: "1"  # the layer has none, and looking for them slows a cold start
        STACK_NAME: !Ref AWS::StackName
        STACK_INBOX_BUCKET: !Ref Inbox
        STACK_RESULTS_BUCKET: !Ref Results
        STACK_TABLE: !Ref Records
        STACK_LEDGER_TABLE: !Ref Ledger
        STACK_WATCH_BUCKET: !Ref WatchBucket
        STACK_WATCH_PREFIX: !Ref WatchPrefix
        STACK_DOCMIND_SECRET: !Ref DocMindSecretArn
        STACK_VISION_SECRET: !Ref VisionSecretArn
        STACK_BEDROCK_EXPORT: !Ref BedrockExport
        STACK_MAX_RUNNING_FILES: !Ref MaxRunningFiles
        STACK_MAX_OCR_PAGES: !Ref MaxOcrPages
        STACK_MAX_DOCMIND_JOBS: !Ref MaxDocMindJobs
        STACK_MAX_VISION_REQUESTS: !Ref MaxVisionRequests
        STACK_MORE_SETTINGS: !Ref MoreSettings
        DOCSLUICE_ROUTING: !If [RoutingIsAuto, !If [HasDocMind, docmind, local-first], !Ref Routing]
        DOCSLUICE_VISION_BASE_URL: !Ref VisionBaseUrl
        DOCSLUICE_CHUNK_MAX_TOKENS: !Ref ChunkMaxTokens
        DOCSLUICE_CHUNK_OVERLAP: !Ref ChunkOverlap

Resources:
  # ---- Data. It outlives the stack. ----

  Inbox:
    Type: AWS::S3::Bucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BucketEncryption:
        ServerSideEncryptionConfiguration:
          - ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}
      PublicAccessBlockConfiguration:
        {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
      NotificationConfiguration:
        EventBridgeConfiguration: {EventBridgeEnabled: true}
      LifecycleConfiguration:
        Rules:
          - {Status: Enabled, AbortIncompleteMultipartUpload: {DaysAfterInitiation: 7}}

  InboxPolicy:
    Type: AWS::S3::BucketPolicy
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      Bucket: !Ref Inbox
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Principal: "*"
            Action: s3:*
            Resource: [!GetAtt Inbox.Arn, !Sub "${Inbox.Arn}/*"]
            Condition: {Bool: {aws:SecureTransport: "false"}}

  Results:
    Type: AWS::S3::Bucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BucketEncryption:
        ServerSideEncryptionConfiguration:
          - ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}
      PublicAccessBlockConfiguration:
        {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
      LifecycleConfiguration:
        Rules:
          - {Status: Enabled, Prefix: replies/, ExpirationInDays: 1}

  ResultsPolicy:
    Type: AWS::S3::BucketPolicy
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      Bucket: !Ref Results
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Principal: "*"
            Action: s3:*
            Resource: [!GetAtt Results.Arn, !Sub "${Results.Arn}/*"]
            Condition: {Bool: {aws:SecureTransport: "false"}}

  Records:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}
      AttributeDefinitions:
        - {AttributeName: document_id, AttributeType: S}
        - {AttributeName: agenda, AttributeType: S}
        - {AttributeName: due_at, AttributeType: "N"}
      KeySchema:
        - {AttributeName: document_id, KeyType: HASH}
      GlobalSecondaryIndexes:  # CloudFormation can add or remove only one in an update
        - IndexName: by-agenda
          KeySchema: [{AttributeName: agenda, KeyType: HASH}, {AttributeName: due_at, KeyType: RANGE}]
          Projection: {ProjectionType: KEYS_ONLY}

  Ledger:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}
      AttributeDefinitions: [{AttributeName: id, AttributeType: S}]
      KeySchema: [{AttributeName: id, KeyType: HASH}]

  Logs:
    Type: AWS::Logs::LogGroup
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      RetentionInDays: 30

  # ---- From S3 to the router ----

  # The router applies WatchPrefix: a rule would miss keys that an event spells URL-encoded.
  SourceEvents:
    Type: AWS::Events::Rule
    Properties:
      EventPattern:
        source: [aws.s3]
        detail-type: [Object Created, Object Deleted]
        detail:
          bucket:
            name: !If [HasWatchBucket, [!Ref Inbox, !Ref WatchBucket], [!Ref Inbox]]
      Targets:
        - Id: Queue
          Arn: !GetAtt Queue.Arn
          DeadLetterConfig: {Arn: !GetAtt DeadLetters.Arn}

  Queue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      MessageRetentionPeriod: 1209600
      VisibilityTimeout: 720  # six times the router's timeout
      RedrivePolicy: {deadLetterTargetArn: !GetAtt DeadLetters.Arn, maxReceiveCount: 5}

  # A queue of its own, so that a million hints keep no upload waiting.
  BackfillQueue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      MessageRetentionPeriod: 1209600
      VisibilityTimeout: 720
      RedrivePolicy: {deadLetterTargetArn: !GetAtt DeadLetters.Arn, maxReceiveCount: 5}

  DeadLetters:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      MessageRetentionPeriod: 1209600
      VisibilityTimeout: 1800  # six times the janitor's timeout

  QueuePolicy:
    Type: AWS::SQS::QueuePolicy
    Properties:
      Queues: [!Ref Queue, !Ref DeadLetters]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: events.amazonaws.com}
            Action: sqs:SendMessage
            Resource: "*"  # in a queue's policy, the queue itself
            Condition: {ArnEquals: {aws:SourceArn: !GetAtt SourceEvents.Arn}}

  # ---- Functions ----

  CoreLayer:
    Type: AWS::Serverless::LayerVersion
    Metadata: {BuildMethod: makefile}
    Properties:
      ContentUri: layers/core
      CompatibleRuntimes: [python3.13]
      RetentionPolicy: Delete

  OcrLayer:
    Type: AWS::Serverless::LayerVersion
    Metadata: {BuildMethod: makefile}
    Properties:
      ContentUri: layers/ocr
      CompatibleRuntimes: [python3.13]
      RetentionPolicy: Delete

  RouterFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/router
      Layers: [!Ref CoreLayer]
      Timeout: 120
      Environment:
        Variables:
          STACK_WORKFLOW_ARN: !Ref Workflow
      Policies:
        - !Ref ReadSources
        - !Ref KeepRecords
        - !Ref StartRuns
        - !Ref WriteResults
        - !Ref SettleOutcomes
        - Statement:
            - Effect: Allow
              Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes]
              Resource: [!GetAtt Queue.Arn, !GetAtt BackfillQueue.Arn]

  # Not one of SAM's SQS events, which would let the function read every queue in the account.
  RouterEvents:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      FunctionName: !Ref RouterFunction
      EventSourceArn: !GetAtt Queue.Arn
      BatchSize: 10
      FunctionResponseTypes: [ReportBatchItemFailures]
      ScalingConfig: {MaximumConcurrency: !Ref RouterConcurrency}

  BackfillEvents:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      FunctionName: !Ref RouterFunction
      EventSourceArn: !GetAtt BackfillQueue.Arn
      BatchSize: 10
      FunctionResponseTypes: [ReportBatchItemFailures]
      ScalingConfig: {MaximumConcurrency: !Ref RouterConcurrency}

  ReaderFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/reader
      Layers: [!Ref CoreLayer]
      MemorySize: !Ref WorkerMemory
      Policies: [!Ref ReadSources, !Ref KeepRecords, !Ref KeepWork]

  OcrFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/ocr
      Layers: [!Ref OcrLayer]
      MemorySize: 2560
      Policies: [!Ref ReadSources, !Ref KeepRecords, !Ref KeepWork]

  DocMindFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/docmind
      Layers: [!Ref CoreLayer]
      Policies:
        - !Ref ReadSources
        - !Ref KeepRecords
        - !Ref KeepWork
        - !If
          - HasDocMind
          - Statement: [{Effect: Allow, Action: secretsmanager:GetSecretValue, Resource: !Ref DocMindSecretArn}]
          - !Ref AWS::NoValue

  VisionFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/vision
      Layers: [!Ref CoreLayer]
      MemorySize: 2560
      Policies:
        - !Ref ReadSources
        - !Ref KeepRecords
        - !Ref KeepWork
        - !If
          - HasVisionSecret
          - Statement: [{Effect: Allow, Action: secretsmanager:GetSecretValue, Resource: !Ref VisionSecretArn}]
          - !Ref AWS::NoValue

  PublisherFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/publisher
      Layers: [!Ref CoreLayer]
      MemorySize: !Ref WorkerMemory
      Policies:
        - !Ref KeepRecords
        - !Ref WriteResults
        - !Ref SettleOutcomes
        - Statement: [{Effect: Allow, Action: s3:GetObject, Resource: !Sub "${Results.Arn}/work/*"}]

  JanitorFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/janitor
      Layers: [!Ref CoreLayer]
      Timeout: 300
      Environment:
        Variables:
          STACK_QUEUE_URL: !Ref Queue
          STACK_WORKFLOW_ARN: !Ref Workflow
      Policies:
        - !Ref ReadSources
        - !Ref KeepRecords
        - !Ref ListRecords
        - !Ref StartRuns
        - !Ref SettleOutcomes
        - Statement:
            - Effect: Allow
              Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes]
              Resource: !GetAtt DeadLetters.Arn
            - {Effect: Allow, Action: sqs:SendMessage, Resource: !GetAtt Queue.Arn}
            - {Effect: Allow, Action: [dynamodb:DeleteItem, dynamodb:Scan], Resource: !GetAtt Ledger.Arn}
            - Effect: Allow
              Action: states:DescribeExecution
              Resource: !Sub arn:${AWS::Partition}:states:${AWS::Region}:${AWS::AccountId}:execution:${Workflow.Name}:*
      Events:
        ExecutionEnded:
          Type: EventBridgeRule
          Properties:
            Pattern:
              source: [aws.states]
              detail-type: [Step Functions Execution Status Change]
              detail:
                stateMachineArn: [!Ref Workflow]
                status: [SUCCEEDED, FAILED, TIMED_OUT, ABORTED]
        Sweep:
          Type: Schedule
          Properties:
            Schedule: rate(1 minute)

  JanitorEvents:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      FunctionName: !Ref JanitorFunction
      EventSourceArn: !GetAtt DeadLetters.Arn
      BatchSize: 10
      FunctionResponseTypes: [ReportBatchItemFailures]
      ScalingConfig: {MaximumConcurrency: 2}

  Workflow:
    Type: AWS::Serverless::StateMachine
    Properties:
      Type: STANDARD
      DefinitionUri: functions/workflow.asl.yaml
      DefinitionSubstitutions:
        Reader: !GetAtt ReaderFunction.Arn
        DocMind: !GetAtt DocMindFunction.Arn
        Ocr: !GetAtt OcrFunction.Arn
        Vision: !GetAtt VisionFunction.Arn
        Publisher: !GetAtt PublisherFunction.Arn
      Policies:
        - Statement:
            - Effect: Allow
              Action: lambda:InvokeFunction
              Resource:
                - !GetAtt ReaderFunction.Arn
                - !GetAtt DocMindFunction.Arn
                - !GetAtt OcrFunction.Arn
                - !GetAtt VisionFunction.Arn
                - !GetAtt PublisherFunction.Arn

  # ---- Rights that several functions share ----

  ReadSources:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          # Without ListBucket, S3 answers 403 for a missing object, and a delete could not be told from a refusal.
          - Effect: Allow
            Action: [s3:GetObject, s3:ListBucket]
            Resource: [!GetAtt Inbox.Arn, !Sub "${Inbox.Arn}/*"]
          - !If
            - HasWatchBucket
            - Effect: Allow
              Action: [s3:GetObject, s3:ListBucket]
              Resource:
                - !Sub arn:${AWS::Partition}:s3:::${WatchBucket}
                # A policy takes only Latin-1, so it has the prefix up to its first encoded character.
                - !Sub
                  - arn:${AWS::Partition}:s3:::${WatchBucket}/${Start}*
                  - Start: !Select [0, !Split ["%", !Sub "${WatchPrefix}%"]]
            - !Ref AWS::NoValue
          - !If [HasWatchKey, {Effect: Allow, Action: kms:Decrypt, Resource: !Ref WatchKeyArn}, !Ref AWS::NoValue]

  KeepRecords:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: [dynamodb:GetItem, dynamodb:PutItem], Resource: !GetAtt Records.Arn}
          - Effect: Allow
            Action: dynamodb:UpdateItem
            Resource: !GetAtt Ledger.Arn
            Condition: {"ForAllValues:StringLike": {dynamodb:LeadingKeys: [count-*]}}

  ListRecords:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: dynamodb:Query, Resource: !Sub "${Records.Arn}/index/by-agenda"}
          - {Effect: Allow, Action: [dynamodb:BatchGetItem, dynamodb:Scan], Resource: !GetAtt Records.Arn}
          - {Effect: Allow, Action: dynamodb:GetItem, Resource: !GetAtt Ledger.Arn}

  KeepWork:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: [s3:GetObject, s3:PutObject], Resource: !Sub "${Results.Arn}/work/*"}
          - {Effect: Allow, Action: s3:ListBucket, Resource: !GetAtt Results.Arn}

  StartRuns:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: [dynamodb:BatchGetItem, dynamodb:PutItem], Resource: !GetAtt Ledger.Arn}
          - {Effect: Allow, Action: states:StartExecution, Resource: !Ref Workflow}

  WriteResults:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: s3:PutObject, Resource: !Sub "${Results.Arn}/documents/*"}

  SettleOutcomes:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: s3:ListBucket, Resource: !GetAtt Results.Arn}
          - {Effect: Allow, Action: s3:GetObject, Resource: !Sub "${Results.Arn}/documents/*"}
          - {Effect: Allow, Action: s3:PutObject, Resource: !Sub "${Results.Arn}/bedrock/*"}
          - {Effect: Allow, Action: s3:DeleteObject, Resource: !Sub "${Results.Arn}/*"}
          - Effect: Allow
            Action: events:PutEvents
            Resource: !Sub arn:${AWS::Partition}:events:${AWS::Region}:${AWS::AccountId}:event-bus/default
            Condition: {StringEquals: {events:source: docsluice}}

  # ---- The API ----

  Api:
    Type: AWS::Serverless::Api
    Properties:
      StageName: v1
      OpenApiVersion: 3.0.1
      EndpointConfiguration: {Type: REGIONAL}
      Auth: {DefaultAuthorizer: AWS_IAM, InvokeRole: NONE}
      BinaryMediaTypes: ["*~1*"]  # */*, as CloudFormation wants it escaped
      MethodSettings:
        - {ResourcePath: /*, HttpMethod: "*", ThrottlingRateLimit: 20, ThrottlingBurstLimit: 40}
      # API Gateway's own errors, in the shape of ours. No DEFAULT_4XX: it would take the place of each 400 and 413 too.
      GatewayResponses:
        ACCESS_DENIED:
          StatusCode: 403
          ResponseParameters: {Headers: {Content-Type: "'application/problem+json'"}}
          ResponseTemplates:
            application/json: >-
              {"title": "Forbidden", "status": 403, "code": "forbidden", "detail": $context.error.messageString}
        EXPIRED_TOKEN:
          StatusCode: 403
          ResponseParameters: {Headers: {Content-Type: "'application/problem+json'"}}
          ResponseTemplates:
            application/json: >-
              {"title": "Forbidden", "status": 403, "code": "forbidden", "detail": $context.error.messageString}
        INVALID_SIGNATURE:
          StatusCode: 403
          ResponseParameters: {Headers: {Content-Type: "'application/problem+json'"}}
          ResponseTemplates:
            application/json: >-
              {"title": "Forbidden", "status": 403, "code": "forbidden", "detail": $context.error.messageString}
        MISSING_AUTHENTICATION_TOKEN:
          StatusCode: 403
          ResponseParameters: {Headers: {Content-Type: "'application/problem+json'"}}
          ResponseTemplates:
            application/json: >-
              {"title": "Forbidden", "status": 403, "code": "forbidden", "detail": $context.error.messageString}
        THROTTLED:
          StatusCode: 429
          ResponseParameters: {Headers: {Content-Type: "'application/problem+json'"}}
          ResponseTemplates:
            application/json: >-
              {"title": "Too Many Requests", "status": 429, "code": "throttled", "detail": $context.error.messageString}
        DEFAULT_5XX:
          StatusCode: 500
          ResponseParameters: {Headers: {Content-Type: "'application/problem+json'"}}
          ResponseTemplates:
            application/json: >-
              {"title": "Internal Server Error", "status": 500, "code": "internal_error", "detail": $context.error.messageString}
        INTEGRATION_TIMEOUT:
          StatusCode: 504
          ResponseParameters: {Headers: {Content-Type: "'application/problem+json'"}}
          ResponseTemplates:
            application/json: >-
              {"title": "Gateway Timeout", "status": 504, "code": "timeout", "detail": $context.error.messageString}

  ApiFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/api
      Layers: [!Ref CoreLayer]
      Timeout: 29
      Environment:
        Variables:
          STACK_QUEUE_URL: !Ref Queue
          STACK_WORKFLOW_ARN: !Ref Workflow
      Policies:
        - !Ref ReadSources
        # It updates a record itself after an upload, a retry or a delete, so the caller's next request sees that.
        - !Ref KeepRecords
        - !Ref ListRecords
        - !Ref StartRuns
        - !Ref SettleOutcomes
        - Statement:
            - {Effect: Allow, Action: [s3:PutObject, s3:DeleteObject], Resource: !Sub "${Inbox.Arn}/*"}
            - {Effect: Allow, Action: [s3:GetObject, s3:PutObject], Resource: !Sub "${Results.Arn}/replies/*"}
            - {Effect: Allow, Action: sqs:SendMessage, Resource: !GetAtt Queue.Arn}
      Events:
        Parse: {Type: Api, Properties: {RestApiId: !Ref Api, Method: post, Path: /parse}}
        Upload: {Type: Api, Properties: {RestApiId: !Ref Api, Method: post, Path: /documents}}
        List: {Type: Api, Properties: {RestApiId: !Ref Api, Method: get, Path: /documents}}
        Show: {Type: Api, Properties: {RestApiId: !Ref Api, Method: get, Path: "/documents/{id}"}}
        Delete: {Type: Api, Properties: {RestApiId: !Ref Api, Method: delete, Path: "/documents/{id}"}}
        Retry: {Type: Api, Properties: {RestApiId: !Ref Api, Method: post, Path: "/documents/{id}/retry"}}
        Chunks: {Type: Api, Properties: {RestApiId: !Ref Api, Method: get, Path: "/documents/{id}/chunks"}}
        Asset: {Type: Api, Properties: {RestApiId: !Ref Api, Method: get, Path: "/documents/{id}/assets/{asset_id}"}}
        Crop: {Type: Api, Properties: {RestApiId: !Ref Api, Method: get, Path: "/documents/{id}/blocks/{block_id}/crop"}}

  # ---- Alarms ----

  DeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The router could not act on an event. The janitor retries it, or fails its record.
      Namespace: AWS/SQS
      MetricName: NumberOfMessagesReceived
      Dimensions: [{Name: QueueName, Value: !GetAtt DeadLetters.QueueName}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmTopic, [!Ref AlarmTopicArn], !Ref AWS::NoValue]

  FailuresAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A document failed. Its record says why.
      Namespace: docsluice
      MetricName: Failed
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmTopic, [!Ref AlarmTopicArn], !Ref AWS::NoValue]

  QueueAgeAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: An event has waited for the router for over an hour.
      Namespace: AWS/SQS
      MetricName: ApproximateAgeOfOldestMessage
      Dimensions: [{Name: QueueName, Value: !GetAtt Queue.QueueName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 3600
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmTopic, [!Ref AlarmTopicArn], !Ref AWS::NoValue]

  LongWaitAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: An upload has waited for a slot for over an hour. docsluice status shows which cap is full.
      Namespace: docsluice
      MetricName: LongWaits
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmTopic, [!Ref AlarmTopicArn], !Ref AWS::NoValue]

  JanitorAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The janitor keeps failing, so records may stay processing. See the logs.
      Namespace: AWS/Lambda
      MetricName: Errors
      Dimensions: [{Name: FunctionName, Value: !Ref JanitorFunction}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 3
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmTopic, [!Ref AlarmTopicArn], !Ref AWS::NoValue]

Outputs:
  InboxBucket:
    Description: Put files here
    Value: !Ref Inbox
  ResultsBucket:
    Description: Each result is a folder under documents/
    Value: !Ref Results
  RecordsTable:
    Description: One record for each source object
    Value: !Ref Records
  LedgerTable:
    Description: The counts of records, and the slots in use
    Value: !Ref Ledger
  ApiUrl:
    Description: Sign requests with AWS credentials
    Value: !Sub https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}/v1
  QueueUrl:
    Description: Where events, uploads and retries are queued
    Value: !Ref Queue
  BackfillQueueUrl:
    Description: Where backfills are queued
    Value: !Ref BackfillQueue
  WorkflowArn:
    Value: !Ref Workflow
  LogGroup:
    Value: !Ref Logs
