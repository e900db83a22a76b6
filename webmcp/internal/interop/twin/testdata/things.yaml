openapi: 3.1.0
paths:
  /things/{id}:
    parameters:
      - { name: id, in: path, required: true, schema: { type: string } }
      - { name: q, in: query, schema: { type: string } }
      - { name: tags, in: query, schema: { type: array, items: { type: string } } }
    get: {}
    delete: {}
    put: &json
      requestBody:
        required: true
        content:
          application/json:
            schema:
              properties:
                title: { type: string }
                labels: { type: array, items: { type: string } }
                count: { type: integer }
                due: { type: [string, "null"] }
                extra: {}
    patch: *json
    post:
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              properties:
                title: { type: string }
                labels: { type: array, items: { type: string } }
                urgent: { type: boolean }
                file: { type: string, format: binary }
