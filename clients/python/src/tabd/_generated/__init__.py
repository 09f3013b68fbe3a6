# Generated from proto/openrpc.json by codegen.js. Do not edit.
