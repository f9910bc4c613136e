"""The steps of the state machine in functions/workflow.asl.yaml."""
